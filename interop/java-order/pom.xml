<?xml version="1.0" encoding="UTF-8"?>
<!-- Lists the jars that ../run fetches. Maven builds nothing. -->
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <groupId>avroc</groupId>
  <artifactId>java-interop-order</artifactId>
  <version>0</version>
  <packaging>pom</packaging>

  <dependencies>
    <!-- For the sort order alone: 1.12.1 compares bytes as signed, against the specification. -->
    <dependency>
      <groupId>org.apache.avro</groupId>
      <artifactId>avro</artifactId>
      <version>1.12.0</version>
    </dependency>
    <dependency>
      <groupId>org.slf4j</groupId>
      <artifactId>slf4j-nop</artifactId>
      <version>2.0.17</version>
    </dependency>
  </dependencies>
</project>
