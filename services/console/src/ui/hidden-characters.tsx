import { printable } from "@qualm/core";
import { type ComponentChildren, Fragment, options, type VNode } from "preact";

function revealed(children: ComponentChildren): ComponentChildren {
  if (Array.isArray(children)) return children.map(revealed);
  if (typeof children !== "string" || printable(children) === children) return children;
  return children.split(/([^ -~\n\t])/u).map((part) =>
    printable(part) === part ? (
      part
    ) : (
      <mark class="hidden-character" title="An invisible or direction-changing character">
        {printable(part)}
      </mark>
    ),
  );
}

/** Applies to all text as it is rendered, so that no view can forget to. */
export function revealHiddenCharacters(): void {
  const next = options.vnode;
  options.vnode = (node: VNode<{ children?: ComponentChildren }>): void => {
    const isPlain = typeof node.type === "string" || node.type === Fragment;
    if (isPlain && node.props.children) node.props.children = revealed(node.props.children);
    next?.(node);
  };
}
