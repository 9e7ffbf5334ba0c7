package xfer.files.s3;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import software.amazon.awssdk.auth.credentials.AnonymousCredentialsProvider;
import software.amazon.awssdk.auth.credentials.AwsBasicCredentials;
import software.amazon.awssdk.auth.credentials.AwsCredentials;
import software.amazon.awssdk.auth.credentials.AwsCredentialsProvider;
import software.amazon.awssdk.auth.credentials.AwsSessionCredentials;
import software.amazon.awssdk.auth.credentials.DefaultCredentialsProvider;
import software.amazon.awssdk.auth.credentials.StaticCredentialsProvider;
import software.amazon.awssdk.http.SdkHttpClient;
import software.amazon.awssdk.regions.Region;
import software.amazon.awssdk.services.sts.StsClient;
import software.amazon.awssdk.services.sts.StsClientBuilder;
import software.amazon.awssdk.services.sts.auth.StsAssumeRoleCredentialsProvider;
import xfer.api.XferException;

/** Finds the credentials for a bucket: in Hadoop's settings, or else where AWS's own tools look. */
final class Credentials {
    /** Providers whose work the settings and the SDK's own chain do between them. */
    private static final Pattern USUAL = Pattern.compile(
            "(SimpleAWS|TemporaryAWS|IAMInstance|EnvironmentVariable|SystemPropert(y|ies)|(Shared)?InstanceProfile|Profile(AWS)?|(EC2)?Container|WebIdentityToken(File)?|Default|AssumedRole|Anonymous(AWS)?)Credentials?Provider(Wrapper)?|DefaultAWSCredentialsProviderChain");

    private Credentials() {}

    /** The region is that in which a role is assumed. */
    static AwsCredentialsProvider of(S3Settings settings, Region region, SdkHttpClient http) {
        Supplier<Map<String, String>> granted = settings.granted().orElse(Map::of);
        if (granted.get().containsKey("access.key")) {
            return () -> {
                Map<String, String> latest = granted.get();
                return keys(name -> Optional.ofNullable(latest.get(name))).orElseThrow();
            };
        }
        List<String> providers = settings.get("aws.credentials.provider").stream()
                .flatMap(list -> Stream.of(list.split("[\\s,]+")))
                .map(name -> name.substring(name.lastIndexOf('.') + 1))
                .toList();
        providers.stream()
                .filter(name -> !USUAL.matcher(name).matches())
                .findFirst()
                .ifPresent(name -> {
                    throw XferException.usage(
                            "xfer cannot run the credential provider " + name
                                    + ". Give it keys or a profile, and pass -D fs.s3a.aws.credentials.provider= to go without that class.");
                });
        if (providers.size() == 1 && providers.get(0).startsWith("Anonymous")) {
            return AnonymousCredentialsProvider.create();
        }
        AwsCredentialsProvider own = keys(settings::get)
                .<AwsCredentialsProvider>map(StaticCredentialsProvider::create)
                .orElseGet(() -> DefaultCredentialsProvider.builder().build());
        return providers.contains("AssumedRoleCredentialProvider") ? assumed(settings, own, region, http) : own;
    }

    private static Optional<AwsCredentials> keys(Function<String, Optional<String>> settings) {
        Optional<String> id = settings.apply("access.key");
        Optional<String> secret = settings.apply("secret.key");
        if (id.isPresent() != secret.isPresent()) {
            throw XferException.usage("fs.s3a.access.key and fs.s3a.secret.key go together.");
        }
        return id.map(key -> settings.apply("session.token")
                .<AwsCredentials>map(token -> AwsSessionCredentials.create(key, secret.orElseThrow(), token))
                .orElseGet(() -> AwsBasicCredentials.create(key, secret.orElseThrow())));
    }

    private static AwsCredentialsProvider assumed(
            S3Settings settings, AwsCredentialsProvider own, Region region, SdkHttpClient http) {
        String role = settings.get("assumed.role.arn")
                .orElseThrow(() -> XferException.usage(
                        "AssumedRoleCredentialProvider needs a role. Name it in fs.s3a.assumed.role.arn."));
        StsClientBuilder sts = StsClient.builder()
                .httpClient(http)
                .credentialsProvider(own)
                .region(settings.get("assumed.role.sts.endpoint.region")
                        .map(Region::of)
                        .orElse(region));
        settings.get("assumed.role.sts.endpoint")
                .ifPresent(endpoint -> sts.endpointOverride(Clients.address(endpoint, true)));
        return StsAssumeRoleCredentialsProvider.builder()
                .stsClient(sts.build())
                .refreshRequest(request -> request.roleArn(role)
                        .roleSessionName(
                                settings.get("assumed.role.session.name").orElse("xfer"))
                        .externalId(settings.get("assumed.role.external.id").orElse(null))
                        .policy(settings.get("assumed.role.policy").orElse(null)))
                .build();
    }

    /** Settings that give another machine the same keys. Those of a role are left out, since they expire and the machine has its own. */
    static Map<String, String> asSettings(AwsCredentials found) {
        Map<String, String> keys = new HashMap<>();
        if (found.accessKeyId() != null && found.expirationTime().isEmpty()) {
            keys.put("access.key", found.accessKeyId());
            keys.put("secret.key", found.secretAccessKey());
            if (found instanceof AwsSessionCredentials session) {
                keys.put("session.token", session.sessionToken());
            }
        }
        return keys;
    }
}
