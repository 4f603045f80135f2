<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
    xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>io.duckula</groupId>
    <artifactId>duckula</artifactId>
    <version>4.1.0</version>
  </parent>

  <artifactId>duckula-ops</artifactId>
  <description>The operations, and the console and REST API that call them. Internal.</description>

  <properties>
    <!-- No other module is built beside this one, so its tests may take both of the build's threads. -->
    <forkCount>2</forkCount>
  </properties>

  <dependencies>
    <dependency>
      <groupId>org.apache.commons</groupId>
      <artifactId>commons-compress</artifactId>
      <version>1.28.0</version>
    </dependency>
    <dependency>
      <groupId>commons-io</groupId>
      <artifactId>commons-io</artifactId>
      <version>2.20.0</version>
    </dependency>
    <dependency>
      <groupId>com.github.mwiede</groupId>
      <artifactId>jsch</artifactId>
    </dependency>
    <dependency>
      <groupId>io.duckula</groupId>
      <artifactId>duckula-task</artifactId>
    </dependency>
    <dependency>
      <groupId>io.duckula</groupId>
      <artifactId>duckula-dump-elasticsearch</artifactId>
    </dependency>
    <dependency>
      <groupId>io.duckula</groupId>
      <artifactId>duckula-kafka-consumer</artifactId>
    </dependency>
    <dependency>
      <groupId>org.apache.tapestry</groupId>
      <artifactId>tapestry-core-jakarta</artifactId>
      <version>5.9.0</version>
    </dependency>
    <dependency>
      <groupId>org.eclipse.jetty.ee10</groupId>
      <artifactId>jetty-ee10-servlet</artifactId>
      <version>12.1.15</version>
    </dependency>
    <dependency>
      <groupId>jakarta.servlet</groupId>
      <artifactId>jakarta.servlet-api</artifactId>
      <version>6.0.0</version>
    </dependency>
    <dependency>
      <groupId>org.webjars</groupId>
      <artifactId>jquery</artifactId>
      <version>3.7.1</version>
    </dependency>
    <dependency>
      <groupId>org.webjars.npm</groupId>
      <artifactId>uplot</artifactId>
      <version>1.6.30</version>
    </dependency>
    <dependency>
      <groupId>io.duckula</groupId>
      <artifactId>duckula-sandbox</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>io.duckula</groupId>
      <artifactId>duckula-busi-filter</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>io.duckula</groupId>
      <artifactId>duckula-plugin-kafka</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>io.duckula</groupId>
      <artifactId>duckula-serializer-json</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>io.duckula</groupId>
      <artifactId>duckula-serializer-protobuf3</artifactId>
      <scope>test</scope>
    </dependency>
  </dependencies>
</project>
