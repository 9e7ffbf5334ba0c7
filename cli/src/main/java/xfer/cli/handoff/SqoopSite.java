package xfer.cli.handoff;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.MissingResourceException;
import javax.xml.stream.XMLInputFactory;
import javax.xml.stream.XMLStreamConstants;
import javax.xml.stream.XMLStreamException;
import javax.xml.stream.XMLStreamReader;
import xfer.api.XferException;
import xfer.values.process.Environment;

/** The properties of an existing sqoop-site.xml, which count as -D ones. */
public final class SqoopSite {
    private SqoopSite() {}

    /** Those for Sqoop's metastore are neither stored nor passed on, since they include its password. */
    public static boolean mayPassOn(String property) {
        return !property.startsWith("sqoop.metastore.");
    }

    /** Each as NAME=VALUE. */
    public static List<String> properties() {
        String file = Environment.variable("SQOOP_CONF_DIR")
                        .or(() -> Environment.variable("SQOOP_HOME").map(home -> home + "/conf"))
                        .orElse("/etc/sqoop/conf")
                + "/sqoop-site.xml";
        if (!Files.isReadable(Path.of(file))) {
            return List.of();
        }
        List<String> properties = new ArrayList<>();
        try (InputStream in = Files.newInputStream(Path.of(file))) {
            XMLInputFactory factory = XMLInputFactory.newDefaultFactory();
            factory.setProperty(XMLInputFactory.SUPPORT_DTD, false);
            XMLStreamReader xml = factory.createXMLStreamReader(in);
            Map<String, String> property = new HashMap<>();
            while (xml.hasNext()) {
                int event = xml.next();
                if (event == XMLStreamConstants.START_ELEMENT
                        && xml.getLocalName().matches("name|value")) {
                    property.put(xml.getLocalName(), xml.getElementText().strip());
                } else if (event == XMLStreamConstants.END_ELEMENT
                        && xml.getLocalName().equals("property")) {
                    if (property.size() == 2) {
                        properties.add(property.get("name") + "=" + property.get("value"));
                    }
                    property.clear();
                }
            }
        } catch (IOException | XMLStreamException | MissingResourceException e) {
            throw XferException.failed(
                    file + " is not well-formed XML. Mend it, or point SQOOP_CONF_DIR elsewhere.", e);
        }
        return properties;
    }
}
