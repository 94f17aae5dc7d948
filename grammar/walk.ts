/** Ways through the syntax tree. Nesting is limited, so recursion is safe. */
import type * as S from './syntax.ts';

export type Node = S.Statement | S.Element | S.Value;

function childrenOf(node: Node): (Node | undefined)[] {
  switch (node.type) {
    case 'pipeline':
      return node.elements;
    case 'join':
      return node.inputs;
    case 'step':
      return [node.options, node.java, ...(node.block?.steps ?? [])];
    case 'job':
      return [node.name, node.options];
    case 'const':
      return [node.value];
    case 'options':
      return [...node.positional, ...node.named.map((option) => option.value)];
    case 'list':
      return node.items;
    default:
      return [];
  }
}

/** Every node that `enters` accepts along with all its parents, each before its children. */
export function nodesOf({ statements }: S.SourceFile, enters: (node: Node) => boolean = () => true): Node[] {
  const nodes: Node[] = [];
  const visit = (node: Node | undefined) => {
    if (!node || !enters(node)) return;
    nodes.push(node);
    childrenOf(node).forEach(visit);
  };
  statements.forEach(visit);
  return nodes;
}

/** The nodes that touch `offset`, the outermost first. */
export function nodesAt(file: S.SourceFile, offset: number): Node[] {
  return nodesOf(file, ({ start, end }) => start <= offset && offset <= end);
}

export function optionNode(node: { options?: S.Options }, key: string): S.Option | undefined {
  return node.options?.named.findLast((option) => !option.quoted && option.key.text === key);
}

export const configEntriesOf = ({ statements }: S.SourceFile) =>
  statements.flatMap((statement) => (statement.type === 'config' ? statement.entries : []));

/** The last entry of a key counts. A map may also be written as one key for each of its entries. */
export function entryOf(entries: S.ConfigEntry[], key: string): S.ConfigEntry | undefined {
  return entries.findLast((entry) => entry.key === key) ?? entries.find((entry) => entry.key.startsWith(`${key}.`));
}
