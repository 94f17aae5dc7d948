import murmur from 'murmurhash3js-revisited';
import type { Call } from './program.ts';

const utf8 = new TextEncoder();

/** A body may hold a secret, and keys are sent to the panel, so it goes in as a hash. */
function likenessOf(call: Call): string {
  if (call.node.type === 'reference') return `${call.node.name.text}.${call.node.output?.text ?? ''}`;
  if (call.node.name) return call.node.name.text;
  const own = call.type === 'step' && (call.options.uid ?? call.options.label ?? call.node.java?.code);
  return `${call.node.kind.text} ${own ? murmur.x86.hash32(utf8.encode(own)) : ''}`;
}

/**
 * Gives each call a key that outlives edits elsewhere. Calls that look alike are told apart by their place among
 * one another. Their number is part of the key, so that a new one among them never takes over the key of another.
 */
export function giveKeys(calls: Call[]): void {
  const alike = new Map<string, Call[]>();
  for (const call of calls) {
    call.key = likenessOf(call);
    if (!alike.get(call.key)?.push(call)) alike.set(call.key, [call]);
  }
  for (const group of alike.values())
    if (group.length > 1) group.forEach((call, index) => (call.key += `~${index + 1}/${group.length}`));
}
