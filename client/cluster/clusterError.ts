/** What the user can give so that another try may succeed. The command line and VS Code each ask for it their way. */
export type Need =
  /** The user's word that credentials may travel unencrypted to this host. */
  | { type: 'agreement'; host: string }
  | { type: 'credentials' | 'keystore' | 'keystorePassword' | 'key' | 'truststore' | 'truststorePassword' };

/** The message is for the user, and holds no secret. */
export class ClusterError extends Error {
  /** Set when the cluster answered. */
  readonly status?: number;
  readonly need?: Need;

  constructor(message: string, { status, need }: Pick<ClusterError, 'status' | 'need'> = {}) {
    super(message);
    this.status = status;
    this.need = need;
  }
}
