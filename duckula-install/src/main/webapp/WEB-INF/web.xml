<?xml version="1.0" encoding="UTF-8"?>
<web-app xmlns="https://jakarta.ee/xml/ns/jakartaee" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
    xsi:schemaLocation="https://jakarta.ee/xml/ns/jakartaee https://jakarta.ee/xml/ns/jakartaee/web-app_6_0.xsd"
    version="6.0" metadata-complete="true">
  <display-name>duckula console</display-name>

  <!-- No library may add a filter or a servlet, so none is scanned. -->
  <absolute-ordering/>

  <!-- It registers the same filters and servlets as `duckula console` does. -->
  <listener>
    <listener-class>io.duckula.ops.console.server.WarListener</listener-class>
  </listener>
</web-app>
