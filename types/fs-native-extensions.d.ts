// The package ships no types.
declare module "fs-native-extensions" {
  export function tryLock(fd: number, options?: { shared?: boolean }): boolean;
  export function unlock(fd: number): void;
  export function listAttrsSync(fd: number): string[];
  export function getAttrSync(fd: number, name: string): Buffer | null;
  export function setAttrSync(fd: number, name: string, value: Buffer): void;
  export function removeAttrSync(fd: number, name: string): void;
}
