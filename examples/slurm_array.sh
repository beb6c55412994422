#!/bin/sh
# One key search over a Slurm job array: sbatch examples/slurm_array.sh
# Each task takes a shard and keeps its own checkpoint, so a task that is requeued, or submitted
# again, goes on where it was. A task that finds the key prints it in its result file.
#SBATCH --array=0-15
#SBATCH --gpus=1
#SBATCH --time=4:00:00
#SBATCH --requeue
#SBATCH --signal=B:TERM@30

shard=$SLURM_ARRAY_TASK_ID
shards=16 # As many as --array has. It stays so when only some tasks are submitted again.

exec sluice keysearch --cipher rc4 --key "${KEY:-??????????}" \
    --plaintext 0000000000000000 --ciphertext b2396305f03dc027 \
    --shard "$shard/$shards" --checkpoint "shard-$shard.json" --json >"result-$shard.json"
