import assert from 'node:assert/strict';
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { writeFiles } from '../../client/jvm/folders.ts';
import { flinkClassPath, HARNESS_FLAGS, harnessSources, javaFolderOf } from '../../client/jvm/harness.ts';
import { compile, findJdk } from '../../client/jvm/jdk.ts';
import { releaseOf, RUNNABLE_VERSIONS } from '../../server/flink/releases.ts';
import { tempFolder } from '../support/paths.ts';
import { HOST } from './host.ts';

// Only here are warnings errors: a user's newer JDK may know more of them.
const STRICT = [...HARNESS_FLAGS, '-Xlint:all', '-Werror'];

describe('the Java in jvm/', () => {
  for (const version of RUNNABLE_VERSIONS)
    it(`compiles for Java 11 without a warning, against Flink ${version}`, async () => {
      const [jdk, release, folder] = [await findJdk(HOST), releaseOf(version), tempFolder()];
      const sources = await harnessSources(['datastream', 'run', 'verify'], release, HOST);
      await writeFiles(folder, sources);
      const shipped = readdirSync(javaFolderOf(HOST), { recursive: true, encoding: 'utf8' });
      const files = shipped.filter((path) => path.endsWith('.java')).map((path) => join(javaFolderOf(HOST), path));
      const classPath = await flinkClassPath(jdk, release, HOST);
      assert.deepEqual(await compile(jdk, folder, [...files, 'verify/Stubs.java'], classPath, HOST, STRICT), []);
    });

  it('would not pass with a warning', async () => {
    const folder = tempFolder({ 'Raw.java': 'class Raw { java.util.List items; }' });
    await assert.rejects(compile(await findJdk(HOST), folder, ['Raw.java'], [], HOST, STRICT), /rawtypes/);
  });
});
