"""Judge a posting's requirements by what the applicant has said."""
