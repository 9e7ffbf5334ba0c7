<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>xfer</groupId>
    <artifactId>xfer-warehouses</artifactId>
    <version>0.1.0</version>
  </parent>
  <artifactId>xfer-keyvalue</artifactId>
  <description>What HBase and Accumulo share: rows as keyed cells.</description>
</project>
