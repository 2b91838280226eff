// Every pattern ignores case, since the file system may.
function anyOf(...patterns: RegExp[]): RegExp {
  return new RegExp(patterns.map(({ source }) => source).join("|"), "i");
}

const laterCode = anyOf(
  /\/\.git\/((modules|worktrees)\/.+\/)?(hooks(\/(?!.*\.sample$).*)?|config|config\.worktree)$/,
  /\/(\.husky|\.githooks)(\/|$)|\/\.gitconfig$|\/\.config\/git\/config$|^\/etc\/gitconfig$/,
  /\/\.(bash(rc|_profile|_login|_logout|_aliases)|z(shrc|shenv|profile|login|logout)|profile|[ck]shrc|envrc)$/,
  /\/\.config\/(fish|autostart|systemd|environment\.d)(\/|$)|\/library\/launch(agents|daemons)(\/|$)/,
  /\/\.claude(\.json$|$|\/(settings[^/]*\.json$|hooks(\/|$)))|\/\.mcp\.json$/,
  /\/\.(codex|gemini|cursor)($|\/(config\.toml|(settings|hooks|mcp|cli)\.json)$|\/hooks(\/|$))/,
  /\/\.vscode\/(tasks|mcp)\.json$|\/\.ssh\/(authorized_keys2?|config|rc)$/,
  /^(\/private)?\/etc\/(cron|anacrontab|profile|bash\.bashrc|zsh|environment|systemd|init\.d|rc\.local|ld\.so|sudoers)/,
  /^\/var\/spool\/(cron|at)|^(\/usr)?\/lib\/systemd\//,
);

/** Whether what is at this absolute path is later run outside confinement, by git, a shell, cron or a coding agent. */
export function runsLater(path: string): boolean {
  return laterCode.test(path) && !path.includes("/node_modules/");
}

const credentials = anyOf(
  /\/\.env(\.(?!example$|sample$|template$|dist$)[^/]+)?$|\/[^/]+\.env$/,
  /\/\.(ssh|aws|gnupg|kube|azure|password-store)($|\/(?!.*\.pub$|known_hosts))/,
  /\/\.(netrc|npmrc|pypirc|pgpass|my\.cnf|git-credentials|vault-token|docker\/config\.json)$/,
  /\/\.config\/(gcloud|gh|op)(\/|$)|\/id_(rsa|dsa|ecdsa|ed25519)$|\.(pem|key|p12|pfx|jks|keystore|tfstate|kdbx)$/,
  /\/(\.?credentials|secrets?|service[-_]account[^/]*|kubeconfig)(\.(json|ya?ml|toml|txt|ini))?$/,
  /^\/etc\/(g?shadow|ssh\/ssh_host_.*key)$|^\/proc\/[^/]+\/environ$|^(\/var)?\/run\/secrets\//,
);

export function holdsSecrets(path: string): boolean {
  return credentials.test(path);
}

/** Writing here keeps nothing and destroys nothing. */
export function isSink(path: string): boolean {
  return /^\/dev\/(null|zero|full|u?random|tty|std(in|out|err)|fd\/\d+)$|^\/proc\/self\/fd\/\d+$/.test(path);
}

const vital = anyOf(
  /^\/dev\/(?!shm\/|pts\/|tty)|^\/(boot|sys|proc|bin|sbin|lib(32|64)?|system)\/|^\/usr\/(s?bin|lib(64)?)\//,
  /^(\/private)?\/etc\/(passwd|g?shadow|group|sudoers|fstab)$/,
);
const systemFolder = anyOf(
  /^(\/private)?\/[^/]*$|^(\/private)?\/(etc|usr|var|home|users|mnt|media|volumes|srv|library)\/[^/]+$/,
  /^(\/private)?\/var\/(lib|backups)\//,
);

/** Whether the machine, or the data of its services, is lost with this path. */
export function isSystemPath(path: string, recursive: boolean): boolean {
  return vital.test(path) || (recursive && systemFolder.test(path));
}
