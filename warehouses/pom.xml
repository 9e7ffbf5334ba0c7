<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>xfer</groupId>
    <artifactId>xfer-parent</artifactId>
    <version>0.1.0</version>
  </parent>
  <artifactId>xfer-warehouses</artifactId>
  <packaging>pom</packaging>
  <description>Each store and its client in a jar of its own, which a run loads only if it needs it.</description>

  <modules>
    <module>keyvalue</module>
    <module>iceberg</module>
    <module>hive</module>
    <module>hbase</module>
    <module>accumulo</module>
  </modules>

  <dependencies>
    <dependency>
      <groupId>xfer</groupId>
      <artifactId>xfer-backend-mapreduce</artifactId>
      <version>${project.version}</version>
      <scope>provided</scope>
    </dependency>
    <dependency>
      <groupId>xfer</groupId>
      <artifactId>xfer-formats</artifactId>
      <version>${project.version}</version>
      <scope>provided</scope>
    </dependency>
    <dependency>
      <groupId>org.apache.hadoop</groupId>
      <artifactId>hadoop-client-api</artifactId>
      <scope>provided</scope>
    </dependency>
  </dependencies>

  <build>
    <pluginManagement>
      <plugins>
        <plugin>
          <artifactId>maven-shade-plugin</artifactId>
          <version>3.6.2</version>
          <executions>
            <execution>
              <goals>
                <goal>shade</goal>
              </goals>
              <configuration>
                <createDependencyReducedPom>false</createDependencyReducedPom>
                <outputFile>${project.basedir}/../target/jars/${project.artifactId}.jar</outputFile>
                <artifactSet>
                  <excludes>
                    <!-- The job jar has these. -->
                    <exclude>org.xerial.snappy:*</exclude>
                    <exclude>org.locationtech.jts:*</exclude>
                    <exclude>com.fasterxml.jackson.core:jackson-core</exclude>
                    <exclude>org.slf4j:*</exclude>
                    <exclude>org.jspecify:*</exclude>
                  </excludes>
                </artifactSet>
                <transformers>
                  <transformer implementation="org.apache.maven.plugins.shade.resource.ServicesResourceTransformer"/>
                </transformers>
                <filters>
                  <filter>
                    <artifact>*:*</artifact>
                    <excludes>
                      <exclude>META-INF/*.SF</exclude>
                      <exclude>META-INF/versions/**</exclude>
                      <exclude>META-INF/services/java.net.spi.*</exclude>
                      <exclude>module-info.class</exclude>
                      <exclude>META-INF/maven/**</exclude>
                      <exclude>${foreign.libraries}</exclude>
                      <!-- The stores' own servers: their web pages, REST services and request handlers. -->
                      <exclude>hbase-webapps/**</exclude>
                      <exclude>org/apache/hbase/thirdparty/org/eclipse/jetty/**</exclude>
                      <exclude>org/apache/hbase/thirdparty/org/glassfish/**</exclude>
                      <exclude>org/apache/hadoop/hive/metastore/api/ThriftHiveMetastore$Async*</exclude>
                      <exclude>org/apache/hadoop/hive/metastore/api/ThriftHiveMetastore$Processor*</exclude>
                      <!-- Libraries that only those servers, their tools and their filters use. -->
                      <exclude>%regex[org/apache/hadoop/hbase/shaded/(org/apache/(commons/math3|http)|com/fasterxml/jackson/databind|com/github|org/(agrona|jcodings|joni))/.*]</exclude>
                      <exclude>org/apache/hbase/thirdparty/io/netty/handler/codec/http2/**</exclude>
                      <exclude>META-INF/services/java.nio.charset.spi.CharsetProvider</exclude>
                      <exclude>org/apache/datasketches/**</exclude>
                      <exclude>com/google/protobuf/**</exclude>
                      <exclude>**/*.proto</exclude>
                      <exclude>tables/**</exclude>
                    </excludes>
                  </filter>
                </filters>
              </configuration>
            </execution>
          </executions>
        </plugin>
      </plugins>
    </pluginManagement>
  </build>
</project>
