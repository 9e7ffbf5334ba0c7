<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>xfer</groupId>
    <artifactId>xfer-parent</artifactId>
    <version>0.1.0</version>
  </parent>
  <artifactId>xfer-values</artifactId>
  <description>Printing, parsing and casting cells, and the text that all modules handle.</description>

  <dependencies>
    <dependency>
      <groupId>xfer</groupId>
      <artifactId>xfer-api</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>com.fasterxml.jackson.jr</groupId>
      <artifactId>jackson-jr-objects</artifactId>
    </dependency>
    <dependency>
      <groupId>ch.randelshofer</groupId>
      <artifactId>fastdoubleparser</artifactId>
      <version>2.0.1</version>
    </dependency>
  </dependencies>
</project>
