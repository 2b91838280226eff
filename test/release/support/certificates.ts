import { execFileSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { join } from "node:path";

/** An authority, the certificates that it has signed for 127.0.0.1 and for a client, and an authority that signed none. */
export function makeCertificates(folder) {
  const openssl = (line) => execFileSync("openssl", line.split(" "), { cwd: folder, stdio: "pipe" });
  const request = (name) => {
    openssl(`ecparam -name prime256v1 -genkey -noout -out ${name}.key`);
    return `req -new -key ${name}.key -subj /CN=${name}`;
  };
  for (const name of ["ca", "stranger"]) openssl(`${request(name)} -x509 -days 2 -out ${name}.crt`);
  for (const [name, holder] of [
    ["server", "IP:127.0.0.1,DNS:servers.test"],
    ["client", "DNS:client.test"],
  ]) {
    writeFileSync(join(folder, "extensions"), `subjectAltName=${holder}\n`);
    openssl(`${request(name)} -out ${name}.csr`);
    openssl(
      `x509 -req -in ${name}.csr -CA ca.crt -CAkey ca.key -CAcreateserial -days 2 -extfile extensions -out ${name}.crt`,
    );
  }
  const pair = (name) => ({ cert: join(folder, `${name}.crt`), key: join(folder, `${name}.key`) });
  return { ca: pair("ca").cert, stranger: pair("stranger").cert, server: pair("server"), client: pair("client") };
}
