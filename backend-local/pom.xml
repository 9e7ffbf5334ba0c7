<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>xfer</groupId>
    <artifactId>xfer-parent</artifactId>
    <version>0.1.0</version>
  </parent>
  <artifactId>xfer-backend-local</artifactId>
  <description>Runs a plan on threads.</description>

  <dependencies>
    <dependency>
      <groupId>xfer</groupId>
      <artifactId>xfer-engine</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>xfer</groupId>
      <artifactId>xfer-databases</artifactId>
      <version>${project.version}</version>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>xfer</groupId>
      <artifactId>xfer-formats</artifactId>
      <version>${project.version}</version>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>xfer</groupId>
      <artifactId>xfer-files</artifactId>
      <version>${project.version}</version>
      <scope>test</scope>
    </dependency>
  </dependencies>
</project>
