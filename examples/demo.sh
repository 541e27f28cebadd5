#!/usr/bin/env bash
# From Wikipedia to a verdict on three small English-German models, on a CPU. `make demo` runs it.
set -euo pipefail

models=(google-t5/t5-small google/flan-t5-small google/flan-t5-base)
parallel=${PARALLEL:-../shared/data/parallel/en-de.tsv.gz}

translate_all() {  # TESTSET FOLDER
  for model in "${models[@]}"; do
    hardset translate "$1" --pair en-de --backend transformers --model "$model" -n 3 -o "$2/${model#*/}"
  done
}

echo "== A mined suite. It has no references, so LaBSE, INNER and critical errors describe the systems."
hardset build --pair en-de --size 20 -o demo/suite
translate_all demo/suite demo/runs
hardset evaluate demo/suite demo/runs/* --metrics labse,inner,critical --overwrite -o demo/results

if [[ ! -f $parallel ]]; then
  echo "To rank the models by chrF too, give English TAB German lines: make demo PARALLEL=FILE"
  exit
fi
echo "== 200 lines with references, sliced by difficulty and ranked by ExpectoSample chrF and by critical errors."
lines=$(gzip -dcf "$parallel" | wc -l)
mkdir -p demo/lines
gzip -dcf "$parallel" | awk -F'\t' -v step=$((lines > 200 ? lines / 200 : 1)) \
  'NR % step == 0 && ++taken <= 200 { print $1 > "demo/lines/source.txt"; print $2 > "demo/lines/reference.txt" }'
translate_all demo/lines/source.txt demo/lines/runs
hardset evaluate demo/lines/source.txt demo/lines/runs/* --reference demo/lines/reference.txt \
  --metrics sentence-chrf,critical --by-difficulty --overwrite -o demo/lines/results
