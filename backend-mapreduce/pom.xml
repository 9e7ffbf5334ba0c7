<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>xfer</groupId>
    <artifactId>xfer-parent</artifactId>
    <version>0.1.0</version>
  </parent>
  <artifactId>xfer-backend-mapreduce</artifactId>
  <description>Hadoop storage, MapReduce jobs and Kerberos.</description>

  <dependencies>
    <dependency>
      <groupId>xfer</groupId>
      <artifactId>xfer-engine</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>xfer</groupId>
      <artifactId>xfer-files</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>org.apache.hadoop</groupId>
      <artifactId>hadoop-client-api</artifactId>
      <scope>provided</scope>
    </dependency>
    <dependency>
      <groupId>org.apache.hadoop</groupId>
      <artifactId>hadoop-client-runtime</artifactId>
      <scope>provided</scope>
      <exclusions>
        <exclusion>
          <groupId>*</groupId>
          <artifactId>*</artifactId>
        </exclusion>
      </exclusions>
    </dependency>
  </dependencies>
</project>
