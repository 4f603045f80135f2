<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
    xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>io.duckula</groupId>
    <artifactId>duckula</artifactId>
    <version>4.1.0</version>
  </parent>

  <artifactId>duckula-sandbox</artifactId>
  <description>The servers that only tests need, and the JUnit support for all servers. Never shipped.</description>

  <dependencies>
    <!-- The two modules share a package, so that these servers can use its package-private helpers. -->
    <dependency>
      <groupId>io.duckula</groupId>
      <artifactId>duckula-demo-servers</artifactId>
    </dependency>
    <!-- For the testing package only. Every module's tests have it. -->
    <dependency>
      <groupId>org.junit.jupiter</groupId>
      <artifactId>junit-jupiter-api</artifactId>
      <scope>provided</scope>
    </dependency>
    <!-- Only to compile SshDaemon. SshServer fetches the same version when it starts one. -->
    <dependency>
      <groupId>org.apache.sshd</groupId>
      <artifactId>sshd-core</artifactId>
      <version>2.20.1</version>
      <scope>provided</scope>
    </dependency>
  </dependencies>
</project>
