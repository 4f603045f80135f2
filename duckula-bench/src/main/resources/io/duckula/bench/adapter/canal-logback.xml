<!-- Without this, Canal would log everything, and to standard output, where its messages go. -->
<configuration>
  <appender name="stderr" class="ch.qos.logback.core.ConsoleAppender">
    <target>System.err</target>
    <encoder>
      <pattern>%level %logger{0}: %message%n</pattern>
    </encoder>
  </appender>
  <root level="error">
    <appender-ref ref="stderr"/>
  </root>
</configuration>
