<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>xfer</groupId>
    <artifactId>xfer-parent</artifactId>
    <version>0.1.0</version>
  </parent>
  <artifactId>xfer-api</artifactId>
  <description>The contracts, and the values that cross them.</description>
</project>
