<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
    xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>io.duckula</groupId>
    <artifactId>duckula</artifactId>
    <version>4.1.0</version>
  </parent>

  <artifactId>duckula-demo-servers</artifactId>
  <description>Fetches, caches and starts the demo's MySQL, ZooKeeper, Kafka and Elasticsearch. Internal.</description>

  <dependencies>
    <dependency>
      <groupId>io.duckula</groupId>
      <artifactId>duckula-dev-plugin</artifactId>
    </dependency>
    <dependency>
      <groupId>org.slf4j</groupId>
      <artifactId>slf4j-api</artifactId>
    </dependency>
    <dependency>
      <groupId>org.mariadb.jdbc</groupId>
      <artifactId>mariadb-java-client</artifactId>
    </dependency>
  </dependencies>
</project>
