import { stepOf } from '../sources/sluice/compile/program.ts';
import { setConfig } from '../sources/sluice/edits.ts';
import type { TextRule } from '../sources/sluice/textRule.ts';
import { rejectionsOf } from '../findings/rule.ts';

export const customPartitionerUnaligned: TextRule = {
  code: 'custom-partitioner-unaligned',
  severity: 'error',
  summary: '`partitionCustom` meets unaligned checkpoints.',
  explanation: `Records in flight cannot be rescaled through a custom partitioner, so Flink rejects it when checkpoints
are unaligned. Use another exchange, align the checkpoints, or set \`execution.checkpointing.unaligned.forced\`.`,
  example: `config {
  execution.checkpointing.interval: 1 min
  execution.checkpointing.unaligned.enabled: true
}

source orders (kafka)
  |> partitionCustom
  |> sink out (discard)`,

  checkText(context) {
    const { text, syntax, program } = context;
    const entry = program.configSources['execution.checkpointing.unaligned.enabled']?.entry;
    const partitions = new Set(rejectionsOf(context, 'customPartitionerUnaligned').map(({ edge }) => edge.partition!));
    return [...partitions].map((partition) => ({
      message:
        'Flink rejects `partitionCustom` under unaligned checkpoints. Use another exchange, or align the checkpoints.',
      span: stepOf(program, partition).node.kind,
      related: entry && [{ span: entry.keySpan, message: 'switched on here' }],
      fixes: () =>
        entry ? [{ title: 'Align the checkpoints', edits: setConfig(text, syntax, { [entry.key]: 'false' }) }] : [],
    }));
  },
};
