import random
import string

import pytest

from klaud.triage.redact import redact
from tests.triage.jobs import quoted, step, triage, zipped

SECRET = "Zq7AbCdEfGh1234567890XyZaBcDeFgH"
FORMS = r"""
ghp_%s
ghs_123_eyJ%s.%s.%s
hf_%s
sk_live_%s
ya29.%s
https://ci:%s@git.example.org/a
redis://:%s@cache
https://blob.example.org/a?se=2026&sig=%s%3D&sp=r
https://s3.example.org/a?X-Amz-Credential=%s&X-Amz-Signature=%s
https://cdn.example.org/a?verify=1700-%s
https://example.org/login?next=a%3Fsv%3D1%26sig%3D%s
SharedAccessSignature=sv=2020&sig=%s
{'Authorization': 'Bearer %s'}
Authorization: AWS4-HMAC-SHA256 SignedHeaders=host, Signature=%s
Cookie: theme=dark; session=%s
curl -fsS -u admin:%s https://example.org
docker login -u bot -p %s ghcr.io
machine example.org login bot password %s
AWS_SECRET_ACCESS_KEY=%s
SECRET_KEY_BASE=%s
NGC_KEY=%s DB_PASS=%s
PASSWORD: %s
password = %s
_auth=%s==
token=b'%s'
--api-key %s
['serve', '--api-key', '%s']
"password": "%s"
{\"token\": \"%s\"}
Incorrect API key provided: %s
::add-mask::%s
"""
SHORT_FORMS = """
Command '['docker', 'login', '-u', 'bot', '-p', '%s', 'ghcr.io']' returned 1
["docker", "login", "--password", "%s"]
['curl', '-u', 'bot:%s', 'https://example.org']
sshpass -p %s ssh node1
sshpass -p 'a %s' ssh node1
sshpass -p%s ssh node1
mysql -u root -p%s db
['mysqldump', '-p%s']
redis-cli -h cache -a %s ping
skopeo copy --src-creds bot:%s --dest-creds=bot:%s a b
curl -H "X-JFrog-Art-Api: %s"
{'PRIVATE-TOKEN': '%s'}
DB_PASS=%s
{'MYSQL_PWD': '%s'}
"""


@pytest.mark.parametrize("form", SHORT_FORMS.strip().splitlines())
def test_a_password_is_known_by_its_place_however_short(form):
    failure = triage(step("ValueError: " + form.replace("%s", "zqzq")))

    assert "***" in quoted(failure)
    assert "zqzq" not in failure.model_dump_json()


@pytest.mark.parametrize("form", FORMS.strip().splitlines())
def test_secrets_reach_no_field_even_where_a_quote_is_cut(form):
    text = form.replace("%s", SECRET)

    for padding in ("", "x " * 230):
        failure = triage(step(f"ValueError: {padding}{text}", f"run {text}"))

        assert "ValueError" in quoted(failure)
        assert "Zq7" not in failure.model_dump_json()


def test_a_secret_is_kept_out_of_names_and_of_the_lines_before_an_error():
    token = f"ghp_{SECRET}"
    failures = [
        triage(step(f"FAILED tests/test_a.py::test_login[{token}] - assert False")),
        triage(step(""), {"logs": zipped({f"{token}.log": "KeyError: 'a'"})}),
        triage(step(f"-----BEGIN PRIVATE KEY-----\n{SECRET}{SECRET}")),
    ]

    assert all(one.evidence and "Zq7" not in one.model_dump_json() for one in failures)


@pytest.mark.parametrize("alphabet", ["0123456789abcdef", string.ascii_letters + string.digits])
def test_no_random_token_passes_for_words(alphabet):
    choices = random.Random(0).choices
    lines = [f"NGC_KEY={''.join(choices(alphabet, k=20))}" for _ in range(500)]

    assert set(map(redact, lines)) == {"NGC_KEY=***"}


def test_a_token_that_is_plainly_one_may_look_like_words():
    assert redact("HF_TOKEN=correct-horse-battery") == "HF_TOKEN=***"


@pytest.mark.parametrize(
    "text",
    [
        "max_tokens=8192 eos_token='<|end|>' https://a.example.org/b?page=2",
        "docker://ubuntu:24.04@sha256:00ff",
        "api_key=None",
        "mkdir -p build && docker run -p 8000:8000 a && mysql -P3306 --host db",
        "PWD=/work OLDPWD=/ docker login --password-stdin ghcr.io",
        "Unexpected token: some_long_identifier_name",
        "no token /run/secrets/hf_token for Qwen/Qwen3-235B-A22B",
        "cache_key: deepseek-ai/DeepSeek-R1-0528",
        "Authorization: failed for this user",
    ],
)
def test_redaction_leaves_settings_alone(text):
    assert redact(text) == text
