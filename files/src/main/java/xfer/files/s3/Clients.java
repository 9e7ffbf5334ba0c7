package xfer.files.s3;

import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.cert.CertificateFactory;
import java.time.Duration;
import java.util.MissingResourceException;
import java.util.Optional;
import java.util.regex.Pattern;
import javax.net.ssl.TrustManager;
import javax.net.ssl.TrustManagerFactory;
import javax.xml.stream.XMLStreamException;
import software.amazon.awssdk.auth.credentials.AwsCredentialsProvider;
import software.amazon.awssdk.awscore.endpoint.AwsClientEndpointProvider;
import software.amazon.awssdk.awscore.retry.AwsRetryStrategy;
import software.amazon.awssdk.core.checksums.RequestChecksumCalculation;
import software.amazon.awssdk.core.checksums.ResponseChecksumValidation;
import software.amazon.awssdk.http.SdkHttpClient;
import software.amazon.awssdk.http.urlconnection.UrlConnectionHttpClient;
import software.amazon.awssdk.profiles.ProfileFile;
import software.amazon.awssdk.profiles.ProfileFileSystemSetting;
import software.amazon.awssdk.regions.Region;
import software.amazon.awssdk.retries.api.BackoffStrategy;
import software.amazon.awssdk.retries.api.RetryStrategy;
import software.amazon.awssdk.services.s3.LegacyMd5Plugin;
import software.amazon.awssdk.services.s3.S3Client;
import software.amazon.awssdk.services.s3.S3ClientBuilder;
import software.amazon.awssdk.services.s3.model.S3Exception;
import xfer.api.XferException;
import xfer.values.process.Environment;
import xfer.values.text.Failures;

/** Makes the SDK's client for a bucket. */
final class Clients {
    private static final int ATTEMPTS = 12;
    private static final Duration FIRST_WAIT = Duration.ofMillis(100);
    private static final Duration LONGEST_WAIT = Duration.ofSeconds(5);

    /**
     * A client, and where it goes.
     *
     * @param endpoint empty for AWS's own
     * @param region empty if the bucket's own is to be looked for
     */
    record Client(
            S3Client calls, AwsCredentialsProvider credentials, Optional<URI> endpoint, Optional<Region> region) {}

    private Clients() {}

    static Client of(S3Settings settings) {
        Optional<URI> endpoint = settings.get("endpoint")
                .map(named -> address(named, settings.is("connection.ssl.enabled", true)))
                .or(() -> AwsClientEndpointProvider.builder()
                        .serviceEndpointOverrideEnvironmentVariable("AWS_ENDPOINT_URL_S3")
                        .serviceEndpointOverrideSystemProperty("aws.endpointUrlS3")
                        .serviceProfileProperty("s3")
                        .resolveFromOverrides())
                .map(found -> address(found.toString(), true))
                .filter(found -> !found.getHost().equals("s3.amazonaws.com")); // the central one only passes callers on
        Optional<Region> region = region(settings, endpoint);
        SdkHttpClient http = http(settings);
        AwsCredentialsProvider credentials = Credentials.of(settings, region.orElse(Region.US_EAST_1), http);
        boolean aws = endpoint.map(URI::getHost).orElse("s3.amazonaws.com").matches(".*\\.amazonaws\\.com(\\.cn)?");
        S3ClientBuilder client = S3Client.builder()
                .httpClient(http)
                .credentialsProvider(credentials)
                .region(region.orElse(Region.US_EAST_1))
                .crossRegionAccessEnabled(endpoint.isEmpty() && region.isEmpty())
                // Other makers' stores refuse the SDK's newer checksums and its chunks. Java's client can lose an error
                // under "Expect".
                .requestChecksumCalculation(RequestChecksumCalculation.WHEN_REQUIRED)
                .responseChecksumValidation(ResponseChecksumValidation.WHEN_REQUIRED)
                .addPlugin(LegacyMd5Plugin.create())
                .serviceConfiguration(service -> service.pathStyleAccessEnabled(settings.is("path.style.access", !aws))
                        .chunkedEncodingEnabled(false)
                        .expectContinueEnabled(false))
                .overrideConfiguration(all -> all.retryStrategy(retries(settings))
                        .apiCallAttemptTimeout(Duration.ofMinutes(15)) // a socket's own timeout does not cover writing
                        .addExecutionInterceptor(ObjectHeaders.of(settings)));
        endpoint.ifPresent(client::endpointOverride);
        return new Client(client.build(), credentials, endpoint, region);
    }

    /** An endpoint, which Hadoop's settings may give as a bare host. */
    static URI address(String endpoint, boolean secure) {
        String url = endpoint.contains("://") ? endpoint : (secure ? "https://" : "http://") + endpoint;
        if (!url.matches("https?://(\\[[\\p{XDigit}:]+]|[A-Za-z0-9.-]+)(:\\d+)?(/[\\w./-]*)?")
                || URI.create(url).getHost() == null) {
            throw XferException.usage(
                    "The endpoint of S3 is no address. Give it as https://host or http://host:port, with no login.");
        }
        return URI.create(url);
    }

    /** The machine's metadata is never asked, since that takes seconds wherever there is none. */
    private static Optional<Region> region(S3Settings settings, Optional<URI> endpoint) {
        return settings.get("endpoint.region")
                .or(() -> endpoint.stream()
                        .flatMap(
                                known -> Pattern.compile("[.-]([a-z]{2}(?:-[a-z]+)+-\\d)\\.(?:vpce\\.)?amazonaws\\.com")
                                        .matcher(known.getHost())
                                        .results())
                        .map(found -> found.group(1))
                        .findFirst())
                .or(() -> variable("AWS_REGION"))
                .or(() -> variable("AWS_DEFAULT_REGION"))
                .or(() -> ProfileFile.defaultProfileFile()
                        .profile(ProfileFileSystemSetting.AWS_PROFILE.getStringValueOrThrow())
                        .flatMap(profile -> profile.property("region")))
                .map(Region::of);
    }

    private static Optional<String> variable(String name) {
        return Environment.variable(name).map(String::strip).filter(value -> !value.isEmpty());
    }

    private static RetryStrategy retries(S3Settings settings) {
        long usual = variable("AWS_MAX_ATTEMPTS")
                .filter(value -> value.matches("[1-9]\\d{0,3}"))
                .map(Integer::parseInt)
                .orElse(ATTEMPTS);
        return AwsRetryStrategy.standardRetryStrategy().toBuilder()
                .maxAttempts((int) settings.number("attempts.maximum", usual, 1, 10_000))
                .circuitBreakerEnabled(false)
                .backoffStrategy(BackoffStrategy.exponentialDelay(FIRST_WAIT, LONGEST_WAIT))
                .throttlingBackoffStrategy(BackoffStrategy.exponentialDelayHalfJitter(FIRST_WAIT, LONGEST_WAIT))
                // Two calls for one key that overlap are told to try again. An answer that was cut short is no XML.
                .retryOnException(failure -> failure instanceof S3Exception refusal && refusal.statusCode() == 409)
                .retryOnExceptionOrCauseInstanceOf(XMLStreamException.class)
                .retryOnExceptionOrCauseInstanceOf(
                        MissingResourceException.class) // the binary lacks the parser's messages
                .build();
    }

    private static SdkHttpClient http(S3Settings settings) {
        // Java keeps only five idle connections to a host.
        System.setProperty("http.maxConnections", "128");
        UrlConnectionHttpClient.Builder http = UrlConnectionHttpClient.builder()
                .connectionTimeout(Duration.ofSeconds(5))
                .socketTimeout(Duration.ofSeconds(60));
        settings.get("proxy.host")
                .ifPresent(host -> http.proxyConfiguration(proxy -> proxy.endpoint(
                                address(host + ":" + settings.number("proxy.port", 80, 1, 65_535), false))
                        .username(settings.get("proxy.username").orElse(null))
                        .password(settings.get("proxy.password").orElse(null))));
        variable("AWS_CA_BUNDLE")
                .map(Clients::trusting)
                .ifPresent(managers -> http.tlsTrustManagersProvider(() -> managers));
        return http.build();
    }

    private static TrustManager[] trusting(String bundle) {
        try (InputStream in = Files.newInputStream(Path.of(bundle))) {
            KeyStore trusted = KeyStore.getInstance(KeyStore.getDefaultType());
            trusted.load(null, null);
            for (java.security.cert.Certificate certificate :
                    CertificateFactory.getInstance("X.509").generateCertificates(in)) {
                trusted.setCertificateEntry(Integer.toString(trusted.size()), certificate);
            }
            TrustManagerFactory factory = TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
            factory.init(trusted);
            return factory.getTrustManagers();
        } catch (IOException | GeneralSecurityException e) {
            throw XferException.usage("Cannot read the certificates in AWS_CA_BUNDLE: " + Failures.reason(e));
        }
    }
}
