package xfer.api;

/** A record that travels as JSON in the place of an interface, and so carries the name of its class. */
public interface Tagged {}
