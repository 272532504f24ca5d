name: faultcast
description: Scores the risk that a change brings a bug, and says where to look first.

inputs:
  fail-above:
    description: Fail above this chance (30%) or percentile (p90). By default, the repository's setting.
    default: ""
  base:
    description: The commit to compare with. By default, the base of the pull request or push.
    default: ""
  path:
    description: Where the repository is checked out.
    default: .

outputs:
  risk:
    description: The chance that the change brings a bug, from 0 to 1.
    value: ${{ steps.score.outputs.risk }}
  percentile:
    description: Its percentile among this repository's changes.
    value: ${{ steps.score.outputs.percentile }}
  markdown:
    description: Path of the report, for a pull-request comment.
    value: ${{ steps.score.outputs.markdown }}
  sarif:
    description: Path of the SARIF file, for code scanning.
    value: ${{ steps.score.outputs.sarif }}

# Values from the event reach the scripts only as environment variables, never as their text.
runs:
  using: composite
  steps:
    - id: python
      uses: actions/setup-python@v6
      with:
        python-version: "3.14"
        update-environment: false

    - id: install
      name: Install faultcast
      shell: bash
      env:
        PYTHON: ${{ steps.python.outputs.python-path }}
      run: |
        # With -I, Python imports nothing from the checkout under review.
        "$PYTHON" -I -m venv "$RUNNER_TEMP/faultcast-venv"
        python="$RUNNER_TEMP/faultcast-venv/bin/python"
        if [ "$RUNNER_OS" = Windows ]; then python="$RUNNER_TEMP/faultcast-venv/Scripts/python"; fi
        "$python" -I -m pip install --quiet --constraint "$GITHUB_ACTION_PATH/requirements.lock" "$GITHUB_ACTION_PATH"
        echo "python=$python" >> "$GITHUB_OUTPUT"

    - uses: actions/cache@v5
      with:
        path: ${{ runner.temp }}/faultcast-cache
        key: faultcast-${{ runner.os }}-${{ github.sha }}
        restore-keys: faultcast-${{ runner.os }}-

    - id: history
      name: Fetch the history
      shell: bash
      working-directory: ${{ inputs.path }}
      env:
        GIVEN_BASE: ${{ inputs.base }}
        EVENT_BASE: ${{ github.event.pull_request.base.sha || github.event.merge_group.base_sha || github.event.before }}
        DEFAULT_BRANCH: ${{ github.event.repository.default_branch }}
      run: |
        head=$(git rev-parse HEAD)
        if [ "$(git rev-parse --is-shallow-repository)" = true ]; then
          git fetch --quiet --no-tags --unshallow origin "$head"
        fi
        if [ -n "$GIVEN_BASE" ]; then
          base=$GIVEN_BASE
        elif [[ $GITHUB_REF == refs/pull/*/merge && $head == "$GITHUB_SHA" ]]; then
          # The event's base can be older than the one that this merge was made on.
          base=HEAD^1
        elif [[ $EVENT_BASE =~ [1-9a-f] ]]; then
          base=$EVENT_BASE
        else
          # The first push of a branch has only zeros before it.
          base=refs/heads/$DEFAULT_BRANCH
        fi
        if ! commit=$(git rev-parse --quiet --verify --end-of-options "$base^{commit}"); then
          git fetch --quiet --no-tags --end-of-options origin "$base"
          commit=$(git rev-parse FETCH_HEAD)
        fi
        # A new branch, or one that was wound back, holds no change. A request always should.
        if [[ -z $GIVEN_BASE && $GITHUB_EVENT_NAME =~ ^(push|schedule|workflow_dispatch)$ ]] &&
          git merge-base --is-ancestor "$head" "$commit"; then
          commit=
        fi
        echo "base=$commit" >> "$GITHUB_OUTPUT"

    - id: score
      name: Score the change
      shell: bash
      working-directory: ${{ inputs.path }}
      env:
        PYTHON: ${{ steps.install.outputs.python }}
        BASE: ${{ steps.history.outputs.base }}
        FAIL_ABOVE: ${{ inputs.fail-above }}
        FAULTCAST_CACHE: ${{ runner.temp }}/faultcast-cache
      run: |
        if [ -z "$BASE" ]; then
          echo "faultcast: there is no new commit to score." | tee -a "$GITHUB_STEP_SUMMARY"
          exit 0
        fi
        # A job may score several repositories.
        report="$(mktemp -d "$RUNNER_TEMP/faultcast-XXXXXX")/faultcast"
        status=0
        for ending in md sarif json; do
          "$PYTHON" -I -m faultcast diff "$BASE..HEAD" ${FAIL_ABOVE:+"--fail-above=$FAIL_ABOVE"} \
            --output "$report.$ending" || status=$?
          if [ "$status" -gt 1 ]; then exit "$status"; fi
        done
        cat "$report.md" >> "$GITHUB_STEP_SUMMARY"
        "$PYTHON" -I - "$report" >> "$GITHUB_OUTPUT" <<'END'
        import json, pathlib, sys
        report, markdown, sarif = (pathlib.Path(f"{sys.argv[1]}.{end}") for end in ("json", "md", "sarif"))
        # upload-sarif works out fingerprints of its own, and warns of each one that differs.
        log = json.loads(sarif.read_bytes())
        for result in log["runs"][0]["results"]:
            del result["partialFingerprints"]
        sarif.write_text(json.dumps(log), "ascii")
        print("risk={risk}\npercentile={percentile}".format(**json.loads(report.read_bytes())))
        print(f"markdown={markdown}\nsarif={sarif}")
        END
        exit "$status"
