<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
    xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>io.duckula</groupId>
    <artifactId>duckula</artifactId>
    <version>4.1.0</version>
  </parent>

  <artifactId>duckula-scheduler</artifactId>
  <description>Starts jobs on this machine, over SSH, in Docker or with Helm, and revives them. Internal.</description>

  <properties>
    <!-- The modules after this one wait for its tests. -->
    <forkCount>2</forkCount>
  </properties>

  <dependencies>
    <dependency>
      <groupId>io.duckula</groupId>
      <artifactId>duckula-engine</artifactId>
    </dependency>
    <dependency>
      <groupId>com.github.mwiede</groupId>
      <artifactId>jsch</artifactId>
    </dependency>
    <dependency>
      <groupId>io.duckula</groupId>
      <artifactId>duckula-task</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>io.duckula</groupId>
      <artifactId>duckula-sandbox</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>io.duckula</groupId>
      <artifactId>duckula-plugin-kafka</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>io.duckula</groupId>
      <artifactId>duckula-serializer-protobuf3</artifactId>
      <scope>test</scope>
    </dependency>
  </dependencies>
</project>
