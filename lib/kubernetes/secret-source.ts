/** A key of a Secret in the application's namespace that something else keeps up to date. */
export interface ExistingSecret {
  readonly secretName: string;
  readonly key: string;
}

/**
 * The secrets that a configuration needs, by the name of their Terraform variable, such as `license`.
 * Each is a token, such as a sensitive variable's `stringValue`. The licence, the SSO client secret, the ClickHouse
 * password and `env_` secrets may instead name an existing Secret.
 */
export type SecretSources = Readonly<Record<string, string | ExistingSecret>>;
