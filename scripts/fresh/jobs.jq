# From a GitHub workflow to {name, script} for each job. The legs of a matrix share a system, each with a clean checkout.
# An action or an expression that is not imitated here is an error. Conditions count as true, and any failure ends the job.
# $action is this project's own action, whose steps are run for real. Its soak is cut short.

def fill($context):
  gsub("\\$\\{\\{ *(?<name>.*?) *\\}\\}"; .name as $name | $context[$name] // error("unknown expression: \($name)") | tostring);

def exports($context): .env // {} | to_entries[] | "export \(.key)=\(.value | tostring | fill($context) | @sh)";

def upload($context):
  ("/reused/artifacts/\(.name | fill($context))" | @sh) as $to
  | (.path | split("\n") | map(select(. != "") | fill($context))) as $paths
  | (if ($paths | length) == 1 then [$paths[0] + "/."] else $paths end | @sh) as $from
  | "mkdir \($to) && for path in \($from); do [[ ! -e $path ]] || cp -r \"$path\" \($to); done";

def action_inputs: ($action.inputs | map_values(.default // "")) + .with + {"soak-flags": "--seconds 5"}
  | with_entries(if $action.inputs[.key] then .key |= "inputs." + . else error("unknown input: \(.key)") end);

def step($context):
  if .run then
    "(\([exports($context), "cd \(.["working-directory"] // "." | @sh)", "bash -exc \(.run | fill($context) | @sh)"] | join("; ")))"
  elif .uses | startswith("actions/checkout@") then "[[ ! -d build ]] || git clean -qfdx"
  elif .uses | startswith("actions/upload-artifact@") then .with | upload($context)
  elif .uses | startswith("actions/download-artifact@") then
    .with | "mkdir -p \(.path | @sh) && cp -r /reused/artifacts/\(.pattern) \(.path | @sh)"
  # A first run finds nothing in the cache.
  elif .uses | test("^actions/cache[/@]") then empty
  elif .uses | contains("/.github/actions/test-cache@") then
    ($context + action_inputs) as $inner
    | "export GITHUB_ACTION_PATH=/checkout/.github/actions/test-cache", ($action.runs.steps[] | step($inner))
  else error("unknown action: \(.uses)")
  end;

def legs:
  reduce (.strategy.matrix // {} | to_entries[]) as $axis ([{}]; [.[] + {"matrix.\($axis.key)": $axis.value[]}]);

. as $workflow | .jobs | to_entries[] | .value as $job | ($job | legs) as $legs
| {name: .key, script: [
    "export CI=true GITHUB_STEP_SUMMARY=/tmp/step-summary.md GITHUB_OUTPUT=/tmp/output RUNNER_TEMP=/tmp",
    ($legs[] + {"strategy.job-total": ($legs | length), "github.run_id": 1, "github.run_attempt": 1}
     | . as $context | ($workflow, $job | exports($context)), ($job.steps[] | step($context)))
  ] | join("\n")}
