import { readFileSync } from 'node:fs';
import { join } from 'node:path';

const namesIn = (statement) => /\{([^}]*)\}/.exec(statement)[1].match(/\b(?!type\b)\w+/g);

/**
 * esbuild puts all that a file exports into the chunks of whoever imports it, so the extension and every command would
 * load the whole server when they start. This plugin shows each importer only the facade's lines that it needs.
 */
export const narrowFacade = {
  name: 'narrow-facade',
  setup(bundler) {
    const filter = /[\\/]server[\\/]service\.ts$/;
    bundler.onResolve({ filter }, ({ resolveDir, path, importer }) => {
      const imports = readFileSync(importer, 'utf8').match(/\{[^}]*\} from '[./]*server\/service\.ts'/g);
      return { path: join(resolveDir, path), suffix: `?${imports.flatMap(namesIn).join()}` };
    });
    bundler.onLoad({ filter }, ({ path, suffix }) => {
      const wanted = suffix.slice(1).split(',');
      const statements = readFileSync(path, 'utf8').match(/^export [^;]*;/gm);
      const needed = statements.filter((statement) => namesIn(statement).some((name) => wanted.includes(name)));
      return { contents: needed.join('\n'), loader: 'ts' };
    });
  },
};
