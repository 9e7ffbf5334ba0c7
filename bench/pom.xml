<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>xfer</groupId>
    <artifactId>xfer-parent</artifactId>
    <version>0.1.0</version>
  </parent>
  <artifactId>xfer-bench</artifactId>
  <description>Times xfer beside its peers.</description>

  <dependencies>
    <dependency>
      <groupId>xfer</groupId>
      <artifactId>xfer-values</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>xfer</groupId>
      <artifactId>xfer-testkit</artifactId>
      <version>${project.version}</version>
    </dependency>
  </dependencies>
</project>
