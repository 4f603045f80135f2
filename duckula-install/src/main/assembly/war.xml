<?xml version="1.0" encoding="UTF-8"?>
<!-- Packs the console for a servlet container, from the libraries of the distribution. Maven supplies the properties. -->
<project name="war" default="war">
  <target name="war" unless="skipArchives">
    <property name="war" location="${distribution}/../duckula-ops.war"/>
    <delete file="${war}"/>
    <!-- Jars are compressed already. -->
    <war destfile="${war}" webxml="${basedir}/src/main/webapp/WEB-INF/web.xml" compress="false">
      <lib dir="${distribution}/lib" excludes="jetty-*,jakarta.servlet-api-*,duckula-demo-servers-*,picocli-*"/>
      <metainf dir="${distribution}" includes="LICENSE,NOTICE*"/>
    </war>
  </target>
</project>
