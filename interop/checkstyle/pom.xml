<?xml version="1.0" encoding="UTF-8"?>
<!-- Lists the jars that ../run fetches. Maven builds nothing. -->
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <groupId>avroc</groupId>
  <artifactId>checkstyle-interop</artifactId>
  <version>0</version>
  <packaging>pom</packaging>

  <dependencies>
    <dependency>
      <groupId>com.puppycrawl.tools</groupId>
      <artifactId>checkstyle</artifactId>
      <!-- Version 13 needs Java 21. -->
      <version>12.3.1</version>
    </dependency>
  </dependencies>
</project>
