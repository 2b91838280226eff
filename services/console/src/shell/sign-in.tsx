import type { JSX } from "preact";
import { useEffect, useState } from "preact/hooks";
import { type ApiError, send } from "../data/api.ts";
import { type Person, token } from "../data/session.ts";
import { Button, Field } from "../ui/controls.tsx";
import { Problem } from "../ui/states.tsx";
import { useTask } from "../ui/task.ts";

async function signIn(candidate: string): Promise<void> {
  const invalid = new Error("That token is unknown, expired or revoked.");
  if (!/^\w+$/.test(candidate)) throw invalid;
  const response = await send("me", {}, candidate).catch((error: ApiError) => {
    throw error.status === 401 ? invalid : error;
  });
  const { role }: Person = await response.json();
  if (role === "agent") throw new Error("That is an agent's token. The console is for people.");
  token.value = candidate;
}

export function SignIn(): JSX.Element {
  const [candidate, setCandidate] = useState("");
  const task = useTask();
  useEffect(() => document.getElementById("token")?.focus(), []);
  const onSubmit = (event: Event): void => {
    event.preventDefault();
    task.start(() => signIn(candidate.trim()));
  };
  return (
    <main class="sign-in">
      <form class="stack" onSubmit={onSubmit}>
        <img src="console/icon.svg" alt="" width={40} height={40} />
        <h1>Sign in to Qualm</h1>
        <Field
          id="token"
          label="Token"
          type="password"
          placeholder="qualm_…"
          value={candidate}
          onInput={setCandidate}
        />
        <Problem error={task.error} />
        <Button look="primary" disabled={task.isBusy}>
          Sign in
        </Button>
        <p class="soft">
          The first <code>qualm up</code> gives you an admin's token. For another:
        </p>
        <code>qualm token create NAME --role approver</code>
      </form>
    </main>
  );
}
