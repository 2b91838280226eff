import type { JSX } from "preact";
import { useQuery } from "../data/query.ts";
import { type Person, SignedIn, token } from "../data/session.ts";
import { useStore } from "../data/store.ts";
import { Loaded } from "../ui/states.tsx";
import { Frame } from "./frame.tsx";
import { SignIn } from "./sign-in.tsx";

export function App(): JSX.Element {
  const current = useStore(token);
  return current === null ? <SignIn /> : <Session key={current} />;
}

function Session(): JSX.Element {
  return (
    <Loaded query={useQuery<Person>("me")}>
      {(person) => (
        <SignedIn.Provider value={person}>
          <Frame />
        </SignedIn.Provider>
      )}
    </Loaded>
  );
}
