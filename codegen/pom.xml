<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>xfer</groupId>
    <artifactId>xfer-parent</artifactId>
    <version>0.1.0</version>
  </parent>
  <artifactId>xfer-codegen</artifactId>
  <description>Record and DAO classes.</description>

  <dependencies>
    <dependency>
      <groupId>xfer</groupId>
      <artifactId>xfer-values</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>com.github.javaparser</groupId>
      <artifactId>javaparser-core</artifactId>
      <version>3.28.2</version>
    </dependency>
  </dependencies>
</project>
