<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
    xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>io.duckula</groupId>
    <artifactId>duckula</artifactId>
    <version>4.1.0</version>
  </parent>

  <artifactId>duckula-serializer-sql</artifactId>
  <description>The formats sql and undo-sql.</description>

  <dependencies>
    <dependency>
      <groupId>io.duckula</groupId>
      <artifactId>duckula-dev-plugin</artifactId>
      <scope>provided</scope>
    </dependency>
    <dependency>
      <groupId>io.duckula</groupId>
      <artifactId>duckula-format-support</artifactId>
    </dependency>
    <dependency>
      <groupId>io.duckula</groupId>
      <artifactId>duckula-sandbox</artifactId>
      <scope>test</scope>
    </dependency>
  </dependencies>
</project>
