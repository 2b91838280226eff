import "./styles/index.css";
import { render } from "preact";
import { takeTokenFromLink } from "./data/session.ts";
import { App } from "./shell/app.tsx";
import { revealHiddenCharacters } from "./ui/hidden-characters.tsx";

revealHiddenCharacters();
takeTokenFromLink();
addEventListener("hashchange", takeTokenFromLink);
render(<App />, document.body);
