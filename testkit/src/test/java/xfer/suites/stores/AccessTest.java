package xfer.suites.stores;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import xfer.suites.support.OnS3Test;
import xfer.testkit.HttpProxy;
import xfer.testkit.Output;
import xfer.testkit.Programs;
import xfer.testkit.S3;
import xfer.testkit.Xfer;

/** How xfer finds a store and its credentials, and what it says when they are wrong. */
@Tag("native")
class AccessTest extends OnS3Test {
    private static final String CUSTOMER_KEY = "MDEyMzQ1Njc4OWFiY2RlZjAxMjM0NTY3ODlhYmNkZWY=";

    @Test
    void eachRefusalGetsOneSentenceWithNoKey() throws Exception {
        numbers(1);
        run("import", "--table t --target-dir s3://nowhere/t").failed(1, "The bucket nowhere does not exist");
        xfer.run("inspect", "s3://nowhere/t").failed(1, "The bucket nowhere does not exist");
        for (String variable : List.of("AWS_ACCESS_KEY_ID", "AWS_SECRET_ACCESS_KEY")) {
            Xfer.Result wrong = xfer.with(variable, "WRONGKEY").run(loading("--verbose"));
            assertThat(wrong.exit()).isEqualTo(1);
            assertThat(wrong.err())
                    .contains("refused the credentials")
                    .doesNotContain("WRONGKEY", S3.ACCESS_KEY, S3.SECRET_KEY);
        }
        Xfer.in(dir)
                .with("AWS_ENDPOINT_URL", S3.endpoint(proxy.port()))
                .run(loading())
                .failed(1, "No credentials were found");
        assertThat(run("import", "--table t --target-dir s3a://KEY:hush/hush@bucket/t")
                        .failed(2, "may not hold keys")
                        .err())
                .doesNotContain("hush", "KEY:");
        xfer.with("AWS_ENDPOINT_URL", S3.endpoint(Programs.freePort()))
                .run(loading(ONE_TRY))
                .failed(1, "no answer came from http://127.0.0.1");
        run("import", "--table t --delete-target-dir --target-dir", bucket.path(""))
                .failed(1, "Refusing to replace");
        bucket.write("lake/file", new byte[1]);
        run("import", "--table t --target-dir", bucket.path("lake/file")).failed(1, "is a file");
        proxy.follow(call -> HttpProxy.Fate.refusal(
                400, "AuthorizationHeaderMalformed", "the region 'us-east-1' is wrong; expecting 'eu-west-2'"));
        load().failed(1, "is not in the region us-east-1", "to eu-west-2");
        proxy.follow(call ->
                call.is("PUT .*") ? HttpProxy.Fate.refusal(403, "AccessDenied", "Access Denied") : HttpProxy.Fate.PASS);
        load().failed(1, "was denied", "s3:PutObject");
    }

    @Test
    void aProfileGivesKeysRegionAndEndpointOrARole() throws Exception {
        numbers(1);
        Xfer bare = Xfer.in(dir)
                .with(
                        "AWS_CONFIG_FILE",
                        write("config", """
                [profile keys]
                aws_access_key_id = %s
                aws_secret_access_key = %s
                region = eu-north-1
                endpoint_url = %s
                [profile other]
                aws_access_key_id = OTHERKEY
                aws_secret_access_key = other
                [profile role]
                source_profile = other
                region = eu-north-1
                role_arn = arn:aws:iam::123456789012:role/loader
                """.formatted(S3.ACCESS_KEY, S3.SECRET_KEY, S3.endpoint(proxy.port())))
                                .toString());
        bare.with("AWS_PROFILE", "keys").run(loading()).succeeded();
        assertThat(proxy.calls())
                .allMatch(call -> call.header("Authorization").orElseThrow().contains("/eu-north-1/s3/"));
        // S3Proxy has no roles, so the proxy answers for that service. With no region the SDK would ask AWS itself.
        proxy.follow(call -> !call.is("POST /")
                ? HttpProxy.Fate.PASS
                : new HttpProxy.Reply(200, """
                <AssumeRoleResponse><AssumeRoleResult><Credentials><AccessKeyId>%s</AccessKeyId><SecretAccessKey>%s</SecretAccessKey>
                <SessionToken>session</SessionToken><Expiration>2099-01-01T00:00:00Z</Expiration></Credentials></AssumeRoleResult></AssumeRoleResponse>""".formatted(S3.ACCESS_KEY, S3.SECRET_KEY)));
        bare.with("AWS_PROFILE", "role")
                .with("AWS_ENDPOINT_URL", S3.endpoint(proxy.port()))
                .run("inspect", folder)
                .failed(1, "lake/t"); // since the store knows no sessions either
        assertThat(proxy.calls())
                .anyMatch(call -> call.header("X-Amz-Security-Token").equals(Optional.of("session")));
    }

    @Test
    void hadoopsSettingsWorkWithNoJavaAndAreNotSaved() throws Exception {
        numbers(1);
        Xfer bare = Xfer.in(dir).with("HOME", dir.toString());
        List<String> settings = S3.options(proxy.port());
        assertThat(bare.run(loading(settings)).succeeded().err()).doesNotContain("No effect");
        bare.run(loading("--append", settings, "-Dfs.s3a.bucket." + bucket.name() + ".secret.key=wrong"))
                .failed(1, "refused the credentials");
        bare.run(loading("--append", settings, "-Dfs.s3a.aws.credentials.provider=com.example.Vault"))
                .failed(2, "provider Vault");
        bare.run("job", "--create", "nightly", "--", loading(settings, "-Dfs.s3a.encryption.key=" + CUSTOMER_KEY))
                .succeeded();
        fetched();
        Output.tree(dir)
                .forEach((name, content) -> assertThat(new String(content, ISO_8859_1))
                        .as(name)
                        .doesNotContain(S3.ACCESS_KEY, S3.SECRET_KEY, CUSTOMER_KEY));
        assertThat(bare.run("job", "--show", "nightly").succeeded().out()).contains("fs.s3a.endpoint");
    }

    /** The store cannot encrypt, so only the first call that makes an object is looked at, and refused. */
    @ParameterizedTest
    @CsvSource({
        "encryption.algorithm=AES256, x-amz-server-side-encryption, AES256",
        "server-side-encryption-algorithm=SSE-KMS server-side-encryption.key=alias/k, x-amz-server-side-encryption-aws-kms-key-id, alias/k",
        "encryption.algorithm=SSE-C encryption.key=" + CUSTOMER_KEY
                + ", x-amz-server-side-encryption-customer-key-MD5, hRasmdxgYDKV3nvbahU1MA==",
        "acl.default=BucketOwnerFullControl, x-amz-acl, bucket-owner-full-control"
    })
    void objectsAreMadeAsTheSettingsAsk(String settings, String header, String value) throws Exception {
        numbers(1);
        proxy.follow(call -> HttpProxy.Fate.refusal(403, "AccessDenied", ""));
        load(Stream.of(settings.split(" ")).map("-Dfs.s3a."::concat).toList()).failed(1, "was denied");
        assertThat(proxy.calls())
                .filteredOn(call -> call.is("PUT .*"))
                .isNotEmpty()
                .allMatch(call -> call.header(header).equals(Optional.of(value)));
    }

    @Test
    void encryptionOnTheClientIsRefused() throws Exception {
        numbers(1);
        load("-Dfs.s3a.encryption.algorithm=CSE-KMS").failed(2, "no such encryption");
        assertThat(proxy.calls()).isEmpty();
    }
}
