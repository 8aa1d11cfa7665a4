"""Lines and polynomials, fitted by least squares. Start reading at `definition`."""
