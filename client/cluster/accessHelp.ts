/** For `--help`. Apart from the code that reads these variables, which loads only when a cluster is asked. */
export const ACCESS_HELP = `
Environment variables for a cluster:
  SLUICE_USER, SLUICE_PASSWORD   basic authentication
  SLUICE_TOKEN                   a bearer token
  SLUICE_ALLOW_HTTP              hosts that may get credentials over http://
  SLUICE_TRUSTSTORE, SLUICE_TRUSTSTORE_PASSWORD
                                 certificates to trust (PKCS12, PEM or DER)
  SLUICE_KEYSTORE, SLUICE_KEYSTORE_PASSWORD, SLUICE_KEY
                                 the client's certificate and key (PKCS12 or PEM)`;
