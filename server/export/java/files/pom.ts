/** The Maven build, after the pattern that Flink recommends: its own libraries are provided, the rest goes in one jar. */
import { escapeUTF8 } from 'entities/escape';

export interface Dependency {
  groupId: string;
  artifactId: string;
  version: string;
  type?: string;
  classifier?: string;
  scope?: 'provided';
}

export interface Pom {
  groupId: string;
  artifactId: string;
  name: string;
  flinkRelease: string;
  dependencies: Dependency[];
  mainClass?: string;
}

/** Maven's own short form: `group:artifact[:type[:classifier]]:version`. */
export function parseCoordinates(text: string): Dependency | undefined {
  const found = /^([\w.-]+):([\w.-]+)(?::([\w.-]+)(?::([\w.-]+))?)?:((?:[\w.+,[\]()-]|\$\{flink\.version\})+)$/.exec(
    text.trim(),
  );
  return found
    ? { groupId: found[1]!, artifactId: found[2]!, version: found[5]!, type: found[3], classifier: found[4] }
    : undefined;
}

export const CORE_LIBRARIES = [
  'flink-streaming-java',
  'flink-clients',
  'flink-connector-base',
  'flink-connector-files',
];

/** The state backends that `text` names. They are large, so only a job that uses one gets it. */
export function backendLibraries(text: string): string[] {
  return ['rocksdb', 'forst']
    .filter((name) => text.toLowerCase().includes(name))
    .map((name) => `flink-statebackend-${name}`);
}

/** A library of Flink's distribution. */
export function providedByFlink(artifactId: string): Dependency {
  return { groupId: 'org.apache.flink', artifactId, version: '${flink.version}', scope: 'provided' };
}

/** XML has no way to write most control characters, and Maven none to write `${` as text. */
const xmlText = (text: string) => escapeUTF8(text.replace(/[\p{Cc}\p{Cs}\uFFFE\uFFFF]/gu, ' ').replaceAll('${', '$ {'));

function dependencyXml(dependency: Dependency): string {
  const keys = ['groupId', 'artifactId', 'version', 'type', 'classifier', 'scope'] as const;
  const lines = keys.flatMap((key) => (dependency[key] ? [`      <${key}>${dependency[key]}</${key}>\n`] : []));
  return `    <dependency>\n${lines.join('')}    </dependency>`;
}

const buildXml = (mainClass: string) => `

  <build>
    <finalName>\${project.artifactId}</finalName>
    <plugins>
      <plugin>
        <artifactId>maven-compiler-plugin</artifactId>
        <version>3.13.0</version>
      </plugin>
      <plugin>
        <artifactId>maven-shade-plugin</artifactId>
        <version>3.6.0</version>
        <executions>
          <execution>
            <phase>package</phase>
            <goals>
              <goal>shade</goal>
            </goals>
            <configuration>
              <createDependencyReducedPom>false</createDependencyReducedPom>
              <artifactSet>
                <excludes>
                  <exclude>org.slf4j:*</exclude>
                  <exclude>org.apache.logging.log4j:*</exclude>
                </excludes>
              </artifactSet>
              <filters>
                <filter>
                  <!-- The signatures of single libraries do not hold for the combined jar. -->
                  <artifact>*:*</artifact>
                  <excludes>
                    <exclude>META-INF/*.SF</exclude>
                    <exclude>META-INF/*.DSA</exclude>
                    <exclude>META-INF/*.RSA</exclude>
                  </excludes>
                </filter>
              </filters>
              <transformers>
                <transformer implementation="org.apache.maven.plugins.shade.resource.ServicesResourceTransformer"/>
                <transformer implementation="org.apache.maven.plugins.shade.resource.ManifestResourceTransformer">
                  <mainClass>${xmlText(mainClass)}</mainClass>
                </transformer>
              </transformers>
            </configuration>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>`;

export function pomXml({ groupId, artifactId, name, flinkRelease, dependencies, mainClass }: Pom): string {
  return `<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0"
         xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <groupId>${groupId}</groupId>
  <artifactId>${artifactId}</artifactId>
  <version>1.0-SNAPSHOT</version>
  <name>${xmlText(name)}</name>

  <properties>
    <flink.version>${flinkRelease}</flink.version>
    <maven.compiler.release>17</maven.compiler.release>
    <project.build.sourceEncoding>UTF-8</project.build.sourceEncoding>
  </properties>

  <dependencies>
${dependencies.map(dependencyXml).join('\n')}
  </dependencies>${mainClass ? buildXml(mainClass) : ''}
</project>
`;
}
