import assert from 'node:assert/strict';
import { analyzeText } from '../../../server/sources/sluice/analyzeText.ts';
import { originOf } from '../../../server/export/java/writer/fragments.ts';
import type { JavaFile } from '../../../server/text/ownSources.ts';
import { exportProject } from '../../../server/export/java/project.ts';
import { randomJob } from '../../support/randomJobs.ts';

function exported(text: string, javaFiles: JavaFile[] = [], fileName = 'job.sluice') {
  const analysis = analyzeText(text);
  assert.ok(analysis.valid, analysis.findings.map((finding) => finding.message).join('\n'));
  const project = exportProject(analysis, { fileName, javaFiles });
  const java = project.files.get(project.mainFile)!;
  return {
    ...project,
    java,
    pom: project.files.get('pom.xml')!,
    flat: java.replace(/ \/\/ TODO.*/g, '').replace(/\n\s*/g, ''),
  };
}

function checkJava(text: string, ...parts: string[]): void {
  const { flat, java } = exported(text);
  for (const part of parts) assert.ok(flat.includes(part), `${part} is not in:\n${java}`);
}

const NUMBERS = 'source n (sequence, from: 1, to: 9)';

describe('exported Java', () => {
  it('reads as one chain where the file does', () => {
    const { java } = exported(`const wide = 4
      source lines (socket, host: "localhost", port: 9999)
        |> flatMap split (parallelism: wide) \`new Tokenizer()\`
        |> keyBy(word) \`w -> w.f0\`
        |> reduce total (uid: "total", chaining: never) \`new Sum()\`
        |> sink out (print)`);
    const expected = `
        env.socketTextStream("localhost", 9999)
                .name("lines")
                .flatMap(new Tokenizer())
                .name("split")
                .setParallelism(WIDE)
                .keyBy(w -> w.f0)
                .reduce(new Sum())
                .name("total")
                .uid("total")
                .disableChaining()
                .print()
                .name("out");
`;
    assert.ok(java.includes(expected), java);
    assert.ok(java.includes('private static final int WIDE = 4;'));
  });

  it("adds operators in the file's order, whatever the shape of the job", () => {
    for (let seed = 0; seed < 200; seed++) {
      const analysis = analyzeText(randomJob(seed));
      if (!analysis.valid) continue;
      const { files, mainFile, problems } = exportProject(analysis, { fileName: 'job.sluice' });
      const java = files.get(mainFile)!;
      const labels = analysis.program.calls.flatMap((call) =>
        call.type === 'step' &&
        call.node.name &&
        !call.node.block &&
        call.transformations.some((index) => analysis.program.job.transformations[index]!.type === 'operator')
          ? [JSON.stringify(call.options.label ?? call.node.name.text)]
          : [],
      );
      const places = labels.map((label) => java.indexOf(label, java.indexOf('void build')));
      assert.deepEqual(
        [problems, places.includes(-1), places],
        [[], false, places.toSorted((a, b) => a - b)],
        `seed ${seed}`,
      );
    }
  });

  it('names no variable as a keyword or as a name in a body', () => {
    checkJava(
      `source final (sequence, from: 1, to: 9)\n${NUMBERS}\nunion(final, n) |> map \`n -> n + env.size()\` |> sink (print)`,
      'var finalStream = env2.fromSource(',
      'finalStream.union(nStream).map(n -> n + env.size())',
    );
  });

  it("leaves the user's own class names their meaning", () => {
    const job = 'source (file, path: "a") |> map `line -> Path.of(line)` |> sink (print)';
    for (const imported of ['java.nio.file.Path', 'java.nio.file.*'])
      checkJava(`import ${imported}\n${job}`, `import ${imported};`, 'new org.apache.flink.core.fs.Path("a")');
  });

  it('fills in $1 and $2, but not inside strings', () => {
    checkJava(
      `${NUMBERS}\nconnect(n, n |> map m \`f\`) |> process \`.connect($2).process(new P("$2", $1.getType()))\` |> sink (print)`,
      'n.connect(m).process(new P("$2", n.getType()))',
    );
  });

  it('gives one key selector to every input, or one to each', () => {
    const keyed = (body: string) => `${NUMBERS}\nconnect(n, n) |> keyBy \`${body}\` |> process \`p\` |> sink (print)`;
    checkJava(keyed('new Key<A, B>(1, 2)'), 'n.keyBy(new Key<A, B>(1, 2)).connect(n.keyBy(new Key<A, B>(1, 2)))');
    checkJava(keyed('a -> a < 1, b -> b > (2)'), 'n.keyBy(a -> a < 1).connect(n.keyBy(b -> b > (2)))');
  });

  it("reads late data by a literal chain's own tag", () => {
    checkJava(
      `${NUMBERS} |> keyBy \`k\` |> window w \`.window(a).sideOutputLateData(tag("x")).sum(0)\`\nw.late |> sink (print)`,
      'w.getSideOutput(tag("x"))',
    );
  });

  it('keeps text as text', () => {
    const nasty = String.raw`"a\"b \\u000a */ \n\u0000 </name> & ${'$'}{x} 😀"`;
    const { java, pom, mainClass } = exported(
      `job ${nasty}\nconfig { some.key: ['a;b', c] }\nsource (label: ${nasty}) |> sink (print)`,
      [],
      'x\\u000a\n.sluice',
    );
    assert.ok(java.includes(String.raw`env.execute("a\"b \\u000a */ \n\u0000 </name> & ${'$'}{x} 😀");`), java);
    assert.ok(java.includes(`config.setString("some.key", "'a;b';c");`));
    for (const comment of java.match(/\/\/.*/g)!) assert.doesNotMatch(comment, /\\u/);
    assert.ok(pom.includes('<name>a&quot;b \\u000a */    &lt;/name&gt; &amp; $ {x} 😀</name>'), pom);
    assert.match(mainClass, /^[\w.]+$/);
  });

  it('keeps the blank lines of a block in `config`', () => {
    const text = `config {\n  a.b: |\n    one\n\n\n    two\n\n  c.d: >-\n    three\n\n    four\n}\n${NUMBERS} |> sink (print)`;
    for (const each of [text, text.replaceAll('\n', '\r\n')])
      checkJava(each, String.raw`setString("a.b", "one\n\n\ntwo\n")`, String.raw`setString("c.d", "three\nfour")`);
  });

  it('reads the secrets of connectors and constants from the configuration, and tells them apart from the rest', () => {
    const { java, flat, secrets, secretSettings } = exported(`
      config { security.delegation.tokens.enabled: false, s3.secret-key: hunter1 }
      const apiToken = "hunter2"
      const token = ","
      const tokenPattern = "[a-z]+"
      const k = "hunter3"
      source in (kafka, servers: "b:1", topic: "t", "ssl.key.password": k, "group.id": "g")
        |> map \`s -> s + apiToken + token + tokenPattern + k\`
        |> sink (file, path: "ftp://me:hunter4@host/a")`);
    assert.doesNotMatch(java, /hunter/);
    assert.deepEqual(secretSettings, ['s3.secret-key']);
    assert.deepEqual(secrets, {
      'sluice.secret.apiToken': 'hunter2',
      'sluice.secret.k': 'hunter3',
      'sluice.secret.in.ssl.key.password': 'hunter3',
      'sluice.secret.sink.path': 'ftp://me:hunter4@host/a',
    });
    const kept = ['enabled", "false")', 'token = ","', 'tokenPattern = "[a-z]+"', '("group.id", "g")'];
    for (const part of [...kept, 'String apiToken = secret(env, "sluice.secret.apiToken");', 'inSource(env)'])
      assert.ok(flat.includes(part), part);
  });

  it('is refused where it would not fit a Java class', () => {
    const problemOf = (steps: string) => exported(`${NUMBERS}${steps}`).problems[0]?.message ?? '';
    assert.match(problemOf('\n|> map `new M()`'.repeat(7000)), /too large to be written in Java/);
    assert.match(problemOf('\n|> map `n -> n`'.repeat(600)), /has 600 lambdas/);
    assert.match(problemOf(`|> map (uid: "${'é'.repeat(33_000)}")`), /string of the job has 65,535 bytes/);
    assert.equal(problemOf('\n|> map `n -> { return f(a -> a, b); }`'.repeat(400)), '');
  });

  it('is the same for a file with CRLF, and leads back to its text', () => {
    const text = `${NUMBERS}\n  |> map \`\`\`\n    x -> {\n      return größe(x); // why\n    }\n  \`\`\`\n  |> sink (print)\n`;
    const crlf = `\uFEFF${text.replaceAll('\n', '\r\n')}`;
    const { java, mappings } = exported(crlf);
    assert.equal(java, exported(text).java);
    assert.equal(originOf(mappings, java.indexOf('größe')).start, crlf.indexOf('größe'));
    assert.equal(originOf(mappings, java.indexOf('.print()')).start, crlf.indexOf('sink'));
  });

  it('marks and names each stub, and has no Stubs class without one', () => {
    const { missing, java, files } = exported(
      'source in (kafka, topic: "t") |> process parse |> keyBy(id) |> window w `r` |> sink (discard)\nparse.bad |> sink (print)',
    );
    const messages = missing.map(({ message }) => message);
    assert.deepEqual(messages, [
      '`in` has no `servers`.',
      '`parse` has no body.',
      '`keyBy(id)` has no key selector.',
      '`w` has no `size`.',
      '`parse` has no `OutputTag` for `bad` in `outputs`.',
    ]);
    for (const message of messages) assert.ok(java.includes(`// TODO: ${message}`), message);
    assert.ok(files.has('src/main/java/org/example/Stubs.java'));
    assert.equal(exported(`${NUMBERS} |> sink (print)`).files.size, 2);
  });

  it('refuses what no DataStream program can do', () => {
    const cases: [string, RegExp][] = [
      ['source (socket, watermarks: `w`) |> sink (print)', /only to a source that is added with `fromSource`/],
      [`${NUMBERS}\nconnect(n |> broadcast (state: \`s\`), n) |> process \`p\``, /only as the second input/],
      [`${NUMBERS} |> sink \`f\` { map inner |> sink (print) }\ninner |> sink (print)`, /step of a sink's block/],
      [`${NUMBERS} |> rebalance \`f\` |> sink (print)`, /`rebalance` takes no Java/],
      [`job "j" (dependencies: ["a:b</artifactId>:1"])\n${NUMBERS} |> sink (print)`, /is not `group:artifact:version`/],
    ];
    for (const [text, message] of cases) assert.match(exported(text).problems[0]?.message ?? text, message);
  });
});

describe('an exported project', () => {
  it('depends on what the job uses, in the release that it asks for', () => {
    const { dependencies, pom } = exported(`job "j" (flink: "1.20.1", dependencies: ["com.acme:lib:jar:tests:1.0"])
      config { state.backend.type: rocksdb }
      source (kafka) |> sink (print)`);
    assert.ok(pom.includes('<flink.version>1.20.1</flink.version>'));
    assert.deepEqual(
      dependencies
        .slice(4)
        .map(({ artifactId, version, scope, classifier }) => [artifactId, version, scope ?? classifier]),
      [
        ['flink-statebackend-rocksdb', '${flink.version}', 'provided'],
        ['flink-connector-kafka', '3.4.0-1.20', undefined],
        ['lib', '1.0', 'tests'],
      ],
    );
  });

  it('holds the sources that the job needs, by their packages, and no others', () => {
    const { files, mainClass } = exported(
      `import org.acme.*\n${NUMBERS} |> map \`new Parse() /* Other */\` |> sink (print)`,
      [
        { path: '/x/Parse.java', text: 'package org.acme; import org.util.Texts; class Parse { Event e; }' },
        { path: '/x/Types.java', text: 'package org.acme; enum Level {} record Event() { class Inner {} }' },
        { path: 'C:\\x\\util\\Texts.java', text: 'package org.util; public class Texts {}' },
        { path: '/x/Other.java', text: 'package org.acme; class Other {' },
        { path: '/x/old/Parse.java', text: 'package org.old; class Parse {}' },
      ],
    );
    assert.deepEqual([...files.keys()].slice(2).sort(), [
      'src/main/java/org/acme/Parse.java',
      'src/main/java/org/acme/Types.java',
      'src/main/java/org/util/Texts.java',
    ]);
    assert.match(mainClass, /^org\.acme\./);
  });

  it('joins a source in the default package, and does not take its name', () => {
    const { mainClass } = exported(`job "Word count"\n${NUMBERS} |> map \`WordCountJob::parse\` |> sink (print)`, [
      { path: 'WordCountJob.java', text: 'class WordCountJob {}' },
    ]);
    assert.equal(mainClass, 'WordCountJobMain');
  });
});
