import { FileSystemError, workspace, type Uri } from 'vscode';

/** Where the file system cannot say, the file is taken to be there. */
export async function isDeleted(uri: Uri): Promise<boolean> {
  try {
    await workspace.fs.stat(uri);
    return false;
  } catch (error) {
    return error instanceof FileSystemError && error.code === 'FileNotFound';
  }
}

export const DELETED = 'The file has been deleted or moved.';
