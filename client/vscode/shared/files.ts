import type { Uri } from 'vscode';

export const nameOfFile = (uri: Uri) => uri.path.slice(uri.path.lastIndexOf('/') + 1);

export const isJar = (uri: Uri) => /\.jar$/i.test(uri.path);
