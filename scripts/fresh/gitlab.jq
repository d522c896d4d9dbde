# From a GitLab pipeline that includes $template to the script of the job $name. Shadowbench comes from /checkout, and
# the soak is cut short.

def resolved: if .extends then ($template[.extends] // error("unknown job: \(.extends)") | resolved) * del(.extends) else . end;

(.[$name] | resolved) as $job
| (.variables + $job.variables + {SHADOWBENCH_URL: "/checkout", SHADOWBENCH_REF: "HEAD", SHADOWBENCH_SOAK_FLAGS: "--seconds 5"}
   | to_entries[] | "export \(.key)=\"\(.value)\""),
  $job.script[]
