package xfer.files.s3;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Base64;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import software.amazon.awssdk.core.interceptor.ExecutionAttributes;
import software.amazon.awssdk.core.interceptor.ExecutionInterceptor;
import software.amazon.awssdk.core.interceptor.SdkExecutionAttribute;
import software.amazon.awssdk.http.SdkHttpRequest;
import software.amazon.awssdk.utils.Md5Utils;
import xfer.api.XferException;
import xfer.values.text.Json;

/** Adds what the settings ask of every object to the calls that need it: its encryption, its access list and its storage class. */
record ObjectHeaders(Map<String, String> onMaking, Map<String, String> customerKey, Map<String, String> always)
        implements ExecutionInterceptor {
    private static final String ENCRYPTION = "x-amz-server-side-encryption";
    private static final int KEY_BYTES = 32;

    static ObjectHeaders of(S3Settings settings) {
        Optional<String> key =
                settings.get("encryption.key", "server-side-encryption.key", "server-side-encryption-key");
        String algorithm = settings.get("encryption.algorithm", "server-side-encryption-algorithm")
                .orElse("");
        Map<String, String> making = new HashMap<>();
        Map<String, String> customer = Map.of();
        switch (algorithm.toUpperCase(Locale.ROOT)) {
            case "" -> {}
            case "AES256" -> making.put(ENCRYPTION, "AES256");
            case "SSE-KMS", "DSSE-KMS" -> {
                making.put(ENCRYPTION, algorithm.equalsIgnoreCase("SSE-KMS") ? "aws:kms" : "aws:kms:dsse");
                key.ifPresent(id -> making.put(ENCRYPTION + "-aws-kms-key-id", id));
                settings.get("encryption.context")
                        .ifPresent(pairs -> making.put(ENCRYPTION + "-context", context(pairs)));
            }
            case "SSE-C" -> customer = customerKey(key.orElse(""));
            default ->
                throw XferException.usage(
                        "xfer has no such encryption as fs.s3a.encryption.algorithm names. Use AES256, SSE-KMS, DSSE-KMS or SSE-C.");
        }
        // Hadoop spells BucketOwnerFullControl and INTELLIGENT_TIERING in any case.
        settings.get("acl.default")
                .ifPresent(acl -> making.put(
                        "x-amz-acl",
                        acl.replaceAll("(?<=[a-z])(?=[A-Z])|_", "-").toLowerCase(Locale.ROOT)));
        settings.get("create.storage.class")
                .ifPresent(name -> making.put("x-amz-storage-class", name.toUpperCase(Locale.ROOT)));
        return new ObjectHeaders(
                making,
                customer,
                settings.is("requester.pays.enabled", false) ? Map.of("x-amz-request-payer", "requester") : Map.of());
    }

    private static String context(String pairs) {
        Map<String, String> context = new TreeMap<>();
        for (String pair : pairs.split(",")) {
            String[] sides = pair.split("=", 2);
            context.put(sides[0].strip(), sides[sides.length - 1].strip());
        }
        return Base64.getEncoder().encodeToString(Json.line(context).getBytes(UTF_8));
    }

    private static Map<String, String> customerKey(String key) {
        if (!key.matches("[A-Za-z0-9+/]{43}=")) {
            throw XferException.usage(
                    "SSE-C needs a key of " + KEY_BYTES + " bytes, in Base64, in fs.s3a.encryption.key.");
        }
        return Map.of(
                "algorithm",
                "AES256",
                "key",
                key,
                "key-MD5",
                Md5Utils.md5AsBase64(Base64.getDecoder().decode(key)));
    }

    @Override
    public SdkHttpRequest modifyHttpRequest(
            software.amazon.awssdk.core.interceptor.Context.ModifyHttpRequest context, ExecutionAttributes attributes) {
        String call = attributes.getAttribute(SdkExecutionAttribute.OPERATION_NAME);
        SdkHttpRequest.Builder request = context.httpRequest().toBuilder();
        always.forEach(request::putHeader);
        if (call.matches("PutObject|CopyObject|CreateMultipartUpload")) {
            onMaking.forEach(request::putHeader);
        }
        if (call.matches("(Put|Copy|Get|Head)Object|(Create|Complete)MultipartUpload|UploadPart(Copy)?|ListParts")) {
            customerKey.forEach((name, value) -> request.putHeader(ENCRYPTION + "-customer-" + name, value));
        }
        if (call.contains("Copy")) {
            customerKey.forEach((name, value) ->
                    request.putHeader("x-amz-copy-source-server-side-encryption-customer-" + name, value));
        }
        return request.build();
    }

    @Override
    public String toString() {
        return "headers"; // which may hold a key
    }
}
