import { readFileSync } from "node:fs";
import { messageOf } from "@qualm/core";
import type { Settings } from "@qualm/runtime";
import { Connection, isGrpcServiceError, type TLSConfig } from "@temporalio/client";

type Access = NonNullable<Settings["temporal"]>;

interface Options {
  address: string;
  tls?: TLSConfig;
  apiKey?: string;
  metadata?: Record<string, string>;
}

const diagnosisMs = 5000;

/** For both of the SDK's connections: the client's, and the worker's native one. */
export function connectionOptions({ address, namespace, tls, apiKey }: Access): Options {
  const [ca, crt, key] = [tls?.caFile, tls?.certFile, tls?.keyFile].map((path) =>
    path ? readFileSync(path) : undefined,
  );
  return {
    address,
    tls: tls && {
      serverNameOverride: tls.serverName,
      serverRootCACertificate: ca,
      clientCertPair: crt && key && { crt, key },
    },
    // Temporal Cloud routes a call that has an API key by this header.
    ...(apiKey ? { apiKey, metadata: { "temporal-namespace": namespace } } : {}),
  };
}

export async function connectToTemporal(access: Access): Promise<Connection> {
  const options = connectionOptions(access);
  try {
    return await Connection.connect(options);
  } catch (error) {
    const cause = (await diagnose(options)) ?? error;
    const reason = isGrpcServiceError(cause) ? cause.details.replace(/ Resolution note:.*/s, "") : messageOf(cause);
    throw new Error(`Temporal at ${access.address} can't be reached: ${reason}`);
  }
}

/** A failed connection says only that its time ran out. A call that is not retried says why. */
async function diagnose(options: Options): Promise<unknown> {
  const connection = Connection.lazy({ ...options, interceptors: [] });
  try {
    await connection.withDeadline(Date.now() + diagnosisMs, () => connection.workflowService.getSystemInfo({}));
    return undefined;
  } catch (error) {
    return error;
  } finally {
    await connection.close();
  }
}
