# Add to .gitlab-ci.yml, and set the variable FAULTCAST_REPOSITORY to the git URL of faultcast.
faultcast:
  image: python:3.14
  rules:
    - if: $CI_PIPELINE_SOURCE == "merge_request_event"
  variables:
    GIT_DEPTH: "0"
    FAULTCAST_CACHE: $CI_PROJECT_DIR/.faultcast-cache
  cache:
    key: faultcast
    paths: [.faultcast-cache]
    when: always
  before_script:
    - pip install --quiet "git+$FAULTCAST_REPOSITORY"
  script:
    # The first variable is set only in merged-results pipelines.
    - base="${CI_MERGE_REQUEST_TARGET_BRANCH_SHA:-$CI_MERGE_REQUEST_DIFF_BASE_SHA}"
    - limit=p95
    - faultcast diff "$base..HEAD" --fail-above $limit --format gitlab -o gl-code-quality-report.json || true
    - faultcast diff "$base..HEAD" --fail-above $limit
  artifacts:
    when: always
    reports:
      codequality: gl-code-quality-report.json

# GitLab shows a merge request's report only beside one from the target branch.
faultcast-baseline:
  image: python:3.14
  rules:
    - if: $CI_COMMIT_BRANCH == $CI_DEFAULT_BRANCH
  variables:
    GIT_STRATEGY: none
  script:
    - echo '[]' > gl-code-quality-report.json
  artifacts:
    reports:
      codequality: gl-code-quality-report.json
