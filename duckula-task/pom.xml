<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
    xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>io.duckula</groupId>
    <artifactId>duckula</artifactId>
    <version>4.1.0</version>
  </parent>

  <artifactId>duckula-task</artifactId>
  <description>Binlog to changes, online and from files; schema history. Internal.</description>

  <properties>
    <!-- The modules after this one wait for its tests. -->
    <forkCount>2</forkCount>
  </properties>

  <dependencies>
    <dependency>
      <groupId>io.duckula</groupId>
      <artifactId>duckula-common</artifactId>
    </dependency>
    <dependency>
      <groupId>org.mariadb.jdbc</groupId>
      <artifactId>mariadb-java-client</artifactId>
    </dependency>
    <dependency>
      <groupId>io.debezium</groupId>
      <artifactId>mysql-binlog-connector-java</artifactId>
    </dependency>
    <dependency>
      <groupId>com.github.luben</groupId>
      <artifactId>zstd-jni</artifactId>
    </dependency>
    <dependency>
      <groupId>io.duckula</groupId>
      <artifactId>duckula-sandbox</artifactId>
      <scope>test</scope>
    </dependency>
  </dependencies>
</project>
